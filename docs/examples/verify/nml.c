/* The multinomial NML length in nats, for: exactmdl verify nml --program ./nml
 * Each line of input holds the counts, separated by spaces. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ln C(n, m). The recurrence runs on ratios of neighbours, so that nothing overflows. */
static double log_sum(double n, int m) {
    double ratio = 1, term = 1;
    for (double k = 0; k < n && term > 1e-20; k++) {
        term *= (n - k) / n;
        ratio += term;
    }
    double total = log(ratio);
    for (int k = 1; k < m - 1; k++) {
        ratio = 1 + n / (k * ratio);
        total += log(ratio);
    }
    return total;
}

int main(void) {
    static char line[1 << 22];
    while (fgets(line, sizeof line, stdin)) {
        double n = 0, c_log_c = 0;
        int m = 0;
        for (char *at = line, *end;; at = end, m++) {
            double count = strtod(at, &end);
            if (end == at) break;
            n += count;
            if (count > 0) c_log_c += count * log(count);
        }
        /* This difference cancels when one count dwarfs the rest. */
        double likelihood = n > 0 ? n * log(n) - c_log_c : 0;
        printf("%a\n", likelihood + log_sum(n, m));
        fflush(stdout);
    }
    return 0;
}
