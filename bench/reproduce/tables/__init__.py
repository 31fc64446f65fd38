"""One module for each of the papers' experiments: what is run, what the paper found and claimed."""

from . import classification, likelihood, retrofitting, similarity, specializing

TABLES = {
    table.name: table
    for table in (
        likelihood.FIGURE,
        similarity.SMALL,
        similarity.LARGE,
        retrofitting.WHOLE,
        retrofitting.UNSEEN,
        classification.TABLE,
        specializing.TABLE,
        specializing.FIGURE,
    )
}
