// Rissanen's universal code, for: exactmdl verify universal_length --program "node log_star.js"
// Each line of input holds one integer.
const readline = require("node:readline");

function universalLength(n) {
  let bits = Math.log2(2.865064);
  for (let x = Math.log2(n); x > 0; x = Math.log2(x)) bits += x;
  return bits;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(String(universalLength(Number(line))));
});
