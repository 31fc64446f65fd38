/* The sigmoid and its logarithm, a vector at a time. */

/* e^-a for a >= 0, to a relative 1e-5. It stops falling at about 1e-12, so that no product of it
   is a denormal number, which many processors are slow at. */
INLINE vec exp_minus(vec a) {
    vec power = v_mul(v_min(a, v_all(28.0f)), v_all(-1.44269504f));
    vec whole = v_round(power), part = v_sub(power, whole);
    vec series = v_fma(part, v_all(0.00965671f), v_all(0.05583828f));
    series = v_fma(part, series, v_all(0.2402253f));
    series = v_fma(part, series, v_all(0.69313673f));
    return v_scale(v_fma(part, series, v_all(1.0f)), whole);
}

/* log(1 + e) for e in [0, 1], to 1e-4. It feeds losses and rewards, never a gradient. */
INLINE vec log_one_plus(vec e) {
    vec series = v_fma(e, v_all(0.04066344f), v_all(-0.15602953f));
    series = v_fma(e, series, v_all(0.30539998f));
    series = v_fma(e, series, v_all(-0.49678875f));
    series = v_fma(e, series, v_all(0.99993682f));
    return v_mul(e, series);
}

/* For the logit z of the right answer: log sigmoid(z), and its derivative sigmoid(-z). */
INLINE void logistic(vec z, vec *log_probability, vec *slope) {
    vec one = v_all(1.0f), e = exp_minus(v_abs(z));
    *slope = v_div(v_if_negative(z, one, e), v_add(one, e));
    *log_probability = v_sub(v_min(v_all(0.0f), z), log_one_plus(e));
}
