/* Weight decay: each use of a word shrinks its input and output rows, while they are at hand. */

/* For the words from the position `start` up to `stop`. Output rows take only `output_share`. */
INLINE void decay_words(const workspace *w, const ct_model *model, int start, int stop,
                        float output_share) {
    const ct_objective *objective = w->objective;
    for (int i = start; objective->decays && i < stop; i++) {
        const uint32_t word = w->batch->words[i];
        if (!has_subwords(model)) /* else slide_inputs does it */
            scale_row(w->size, w->inputs[i], input_kept(objective, model, word));
        if (objective->negative)
            scale_row(w->size, row_at(&model->outputs, word, w->size),
                      1 / (1 + output_share * model->rate * objective->decays[word]));
    }
}
