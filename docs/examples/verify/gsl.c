/* GSL's log-gamma, log-beta and log-binomial, for: exactmdl verify log_beta --program "./gsl beta"
 * Build it with: cc -O2 -o gsl gsl.c -lgsl -lgslcblas -lm */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_gamma.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
    static char line[1 << 16];
    const char *name = count > 1 ? words[1] : "gamma";
    gsl_set_error_handler_off();
    while (fgets(line, sizeof line, stdin)) {
        double a, b;
        sscanf(line, "%lf %lf", &a, &b);
        if (!strcmp(name, "beta")) printf("%a\n", gsl_sf_lnbeta(a, b));
        else if (!strcmp(name, "choose")) printf("%a\n", gsl_sf_lnchoose(a, b));
        else printf("%a\n", gsl_sf_lngamma(a));
        fflush(stdout);
    }
    return 0;
}
