import pytest
import spacy
from spacy.training import Example

from ideolens_spacy.corpus.docbin import gold_docs
from ideolens_spacy.corpus.read import ReadOptions, read_records


@pytest.fixture(scope="session")
def examples_of(samples):
    """A sample corpus's texts, as Examples for a pipeline."""

    def examples_of(nlp, corpus, split="train"):
        options = ReadOptions(labelled=True, split=split)
        docs = gold_docs(nlp, read_records([samples / corpus], options, print), print)
        return [Example(nlp.make_doc(doc.text), doc) for doc in docs]

    return examples_of


@pytest.fixture(scope="session")
def with_encoder(tiny_encoder):
    def with_encoder(**settings):
        nlp = spacy.blank("xx")
        model = {"@architectures": "ideolens.Encoder.v1", "name": str(tiny_encoder)}
        nlp.add_pipe("transformer", config={"model": model | {"precision": "fp32"} | settings})
        return nlp

    return with_encoder


@pytest.fixture(scope="session")
def trained(tiny_pipeline):
    return spacy.load(tiny_pipeline, config={"components.transformer.model.precision": "fp32"})


@pytest.fixture(scope="session")
def dev_texts(trained, examples_of):
    corpora = [examples_of(trained, corpus, "dev") for corpus in ("speeches", "spans")]
    return [example.text.strip() for examples in corpora for example in examples]
