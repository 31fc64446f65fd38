"""Trains with gensim's fastest mode, ``corpus_file``, from word2vec's flags.

It prints the seconds that the vocabulary scan and the training took. Starting Python and writing
the vectors are left out, so a race against it errs in gensim's favour.
"""

import argparse
import json
import time

from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import save_facebook_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("-train", "-output"):
        parser.add_argument(flag, required=True)
    whole = {"size": 100, "window": 5, "hs": 0, "negative": 5, "threads": 2, "iter": 5}
    for flag, default in {**whole, "min-count": 5, "cbow": 1, "binary": 1, "seed": 1}.items():
        parser.add_argument(f"-{flag}", type=int, default=default)
    parser.add_argument("-sample", type=float, default=1e-3)
    parser.add_argument("-alpha", type=float)
    parser.add_argument("-ns-exponent", type=float, default=0.75)
    parser.add_argument("-minn", type=int, default=3)
    parser.add_argument("-maxn", type=int, default=0, help="above 0, it writes fastText's .bin")
    args = parser.parse_args()
    ngrams = {"min_n": args.minn, "max_n": args.maxn} if args.maxn else {}

    start, processor_start = time.perf_counter(), time.process_time()
    model = (FastText if ngrams else Word2Vec)(
        corpus_file=args.train,
        vector_size=args.size,
        window=args.window,
        sg=int(not args.cbow),
        hs=args.hs,
        negative=args.negative,
        sample=args.sample,
        alpha=args.alpha or (0.05 if args.cbow else 0.025),
        min_count=args.min_count,
        epochs=args.iter,
        workers=args.threads,
        seed=args.seed,
        ns_exponent=args.ns_exponent,
        **ngrams,
    )
    spent = {
        "seconds": time.perf_counter() - start,
        "processor_seconds": time.process_time() - processor_start,
    }
    if ngrams:
        save_facebook_model(model, args.output)
    else:
        model.wv.save_word2vec_format(args.output, binary=bool(args.binary))
    print(json.dumps(spent))


if __name__ == "__main__":
    main()
