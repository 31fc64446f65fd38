/* The Huffman tree, whose construction is a sequential loop over the vocabulary. */
#include "train.h"

/* Two queues, one of leaves and one of merged nodes, with word2vec's rules for ties. Nodes are
   numbered backwards from the last, so the root is 0 and the busiest nodes come first. */
void ct_build_huffman(const int64_t *counts, int32_t word_count, int32_t *children,
                      int64_t *weights) {
    int32_t leaf = word_count - 1, merged = word_count - 2;
    for (int32_t node = word_count - 2; node >= 0; node--) {
        weights[node] = 0;
        for (int branch = 0; branch < 2; branch++) {
            int take_leaf = leaf >= 0 && (merged == node || counts[leaf] < weights[merged]);
            weights[node] += take_leaf ? counts[leaf] : weights[merged];
            children[2 * (size_t)node + branch] = take_leaf ? ~leaf-- : merged--;
        }
    }
}
