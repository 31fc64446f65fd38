/* Holds each classifying kernel against the plain one, without Python, for an emulator. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "classify/classify.h"

enum { WORDS = 4, BUCKETS = 997, WIDEST = 50, LABELS = 100, TEXTS = 60, LONGEST = 2000, K = 3 };

static uint32_t draw(void) {
    static uint64_t state = 1;
    return (uint32_t)((state = state * 6364136223846793005u + 1442695040888963407u) >> 40);
}

static float inputs[(WORDS + BUCKETS) * WIDEST], outputs[(LABELS + CT_PANEL) * WIDEST];
static int32_t chain[2 * LABELS];
static uint32_t points[TEXTS][LONGEST];
static ct_text texts[TEXTS];

static void make_up(void) {
    static const uint32_t alphabet[] = {' ', ' ', '\t', 0, 'a', 'b', 0xE9, 0x436, 0x6F22, 0x1F600};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        inputs[i] = draw() % 2001 / 100.0f - 10;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        outputs[i] = draw() % 2001 / 2e3f - 0.5f;
    for (int node = 0; node < LABELS - 1; node++)
        chain[2 * node] = ~node, chain[2 * node + 1] = node < LABELS - 2 ? node + 1 : ~(node + 1);
    for (int text = 0; text < TEXTS; text++) {
        texts[text] = (ct_text){points[text], draw() % (text % 2 ? LONGEST : 40), 4};
        for (int i = 0; i < LONGEST; i++) points[text][i] = alphabet[draw() % 10];
    }
}

static void predict(const ct_classify_kernel *kernel, const ct_classifier *model, float *found) {
    int32_t labels[TEXTS * K];
    ct_scratch *scratch = ct_scratch_new();
    ct_predictions out = {K, -1, labels, found};
    /* The last batch has one text, which takes a path of its own. */
    if (!scratch || kernel->predict(model, scratch, texts, 49, CT_AS_TEXT, out) != CT_DONE) exit(2);
    ct_scratch_free(scratch);
}

int main(int count, char **arguments) {
    static const uint8_t spellings[] = "</s>\0a\0b\0ab";
    ct_dictionary dictionary = {.word_count = WORDS, .ngrams = {1, 4, BUCKETS}, .word_ngrams = 3};
    const ct_classify_kernel *kernel = ct_classify_kernels[0], *const *plain = ct_classify_kernels;
    while (plain[1]) plain++;
    if (count != 2 || strcmp(arguments[1], kernel->name)) {
        printf("the widest kernel is %s, which the argument must name\n", kernel->name);
        return 1;
    }
    if (!ct_dictionary_fill(&dictionary, spellings, sizeof spellings, WORDS)) return 2;
    make_up();
    int compared = 0, failures = 0;
    for (size_t width = 1; width <= WIDEST; width += width < 17 ? 1 : 11)
        for (int loss = CT_SOFTMAX; loss <= CT_TREE; loss++) {
            ct_byte_rows rows = {(const uint8_t *)inputs, (ptrdiff_t)(width * sizeof(float)),
                                 width};
            ct_classifier model = {&dictionary,   rows,   0,       rows, NULL,
                                   (ct_loss)loss, LABELS, outputs, chain};
            float expected[TEXTS * K], found[TEXTS * K];
            predict(*plain, &model, expected);
            predict(kernel, &model, found);
            /* Rounding may move a score over one step of the table of sigmoids. */
            float tolerance = loss == CT_LOGISTIC ? 1 / 127.0f : 1e-5f;
            for (int i = 0; i < 49 * K; i++, compared++)
                failures += !(expected[i] > 0 && fabsf(found[i] - expected[i]) < tolerance);
        }
    ct_dictionary_free(&dictionary);
    printf("%s: %d of %d probabilities differ from plain\n", kernel->name, failures, compared);
    return failures > 0;
}
