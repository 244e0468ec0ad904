"""Small corpora, and indexes read back as plain Python."""

import random
from itertools import count, pairwise

import pytest

from polyseme.corpus.indexing import build_index
from polyseme.corpus.tags import POS
from polyseme.errors import PolysemeError
from polyseme.executor import Executor

CLEAN = """\
# newdoc id = farm
# text = The lambs grazed.
1\tThe\tthe\tDET\tDT\t_\t2\tdet\t_\t_
2\tlambs\tlamb\tNOUN\tNNS\tNumber=Plur\t3\tnsubj\t_\t_
3\tgrazed\tgraze\tVERB\tVBD\t_\t0\troot\t_\tSpaceAfter=No
4\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_

# newdoc id = café
1\tTurkey\tTurkey\tPROPN\tNNP\t_\t2\tnsubj\t_\t_
2\texports\texport\tVERB\tVBZ\t_\t0\troot\t_\t_
3\tturkey\tTurkey\tNOUN\tNN\t_\t2\tobj\t_\t_

"""
_numbers = count()


def row(number, form, head=0, lemma=None, upos="NOUN", xpos="_", feats="_", misc="_"):
    lemma = form if lemma is None else lemma
    return f"{number}\t{form}\t{lemma}\t{upos}\t{xpos}\t{feats}\t{head}\tdep\t_\t{misc}\n"


def random_conllu(sentences, seed=0):
    rng, lines = random.Random(seed), []
    for number in range(sentences):
        if rng.random() < 0.1:
            lines.append(f"# newdoc id = d{number}\n")
        for token in range(1, rng.randint(2, 15)):
            form = f"w{int(rng.paretovariate(0.5))}"
            lines.append(row(token, form, rng.randrange(token), upos=rng.choice(["NOUN", "VERB"])))
        lines.append("\n")
    return "".join(lines)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def index_of(folder, content, name="corpus.conllu", **options):
    own = folder / str(next(_numbers))
    return build_index(write(own / name, content), own / "index", executor=Executor(1), **options)


def refusal(folder, content, name="corpus.conllu", **options):
    """The message that this content is refused with."""
    with pytest.raises(PolysemeError) as caught:
        index_of(folder, content, name, **options)
    assert name in str(caught.value)
    return str(caught.value)


def sentences(index):
    """All that an index knows, in a form that does not depend on its shards."""
    keys, found = index.lemmas["lemma"].to_list(), []
    for shard in index.shards:
        words, documents = shard.words.to_dicts(), shard.documents.to_dicts()
        starts = shard.sentence_starts
        passages = shard.passages(starts[:-1], starts[:-1])
        for number, (start, end) in enumerate(pairwise(starts.tolist())):
            tokens = [
                words[word]
                | {
                    "key": keys[shard.word_lemma[word]],
                    "pos": POS[shard.word_pos[word]],
                    "plural": bool(shard.word_plural[word]),
                    "head": int(shard.head[at] and at + int(shard.head[at]) - start + 1),
                    "relation": shard.relations[shard.relation[at]],
                }
                for at, word in enumerate(shard.word[start:end].tolist(), start)
            ]
            document = documents[shard.sentence_document[number]]
            found.append({"text": passages[number].text, "tokens": tokens, **document})
    return found


def column(index, name):
    return [token[name] for sentence in sentences(index) for token in sentence["tokens"]]


def texts(index):
    return [sentence["text"] for sentence in sentences(index)]


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}
