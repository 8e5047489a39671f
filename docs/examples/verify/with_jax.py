"""jax's log-gamma and log-beta, in doubles."""

import jax
from jax.scipy import special

jax.config.update("jax_enable_x64", True)
log_gamma, log_beta = jax.jit(special.gammaln), jax.jit(special.betaln)
