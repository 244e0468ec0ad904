"""From an index and an inventory to a saved model."""

import logging
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from polyseme.alternations.audit.detection import Audit
from polyseme.alternations.building import features
from polyseme.alternations.building.card import model_card, summarize
from polyseme.alternations.building.clustering import induce_inventory
from polyseme.alternations.building.evidence import Evidence, find_evidence
from polyseme.alternations.building.regression import held_out_logits
from polyseme.alternations.building.tagged_inventory import tag_nouns
from polyseme.alternations.building.vocabulary import (
    choose_nouns,
    common_nouns,
    inflected_forms,
    stray_lemmas,
    variant_groups,
)
from polyseme.alternations.measuring import measure
from polyseme.alternations.model import BUNDLED_INVENTORY, KIND, Model, write_parts, write_texts
from polyseme.alternations.profile import LIKELY
from polyseme.alternations.scorers.cam import CentroidAttributeModel
from polyseme.alternations.scorers.learned import probability
from polyseme.alternations.tagged import can_tag
from polyseme.corpus.index import Index, as_index
from polyseme.corpus.languages import ENGLISH
from polyseme.errors import InputError, StrPath
from polyseme.executor import Executor
from polyseme.lexicon.anchors import corelex_senses
from polyseme.lexicon.inventory import Inventory, as_inventory
from polyseme.lexicon.lemmas import as_words
from polyseme.lexicon.links import find_links, senses_of
from polyseme.lexicon.meta_senses import LINKS
from polyseme.lexicon.spellings import Spellings
from polyseme.lexicon.ties import ListedSense
from polyseme.space.counting import count_spaces
from polyseme.space.vectors import Space, unit
from polyseme.space.weighting import Floats
from polyseme.storage import check_output, saving

WITHOUT_WORDNET = ("induced", "tagged")
_NEIGHBOUR_DIMENSIONS = 100
_TELLING_NOUNS = 200

log = logging.getLogger(__name__)


def build_model(
    index: Index | StrPath,
    output: StrPath,
    *,
    inventory: Inventory | StrPath = "corelex",
    induced_senses: int = 39,
    min_count: int | None = None,
    monosemous: bool = False,
    shares: bool = True,
    encoders: Sequence[str] = (),
    token_embeddings: Sequence[str] = (),
    credit: str = "",
    seed: int = 0,
    executor: Executor | None = None,
    overwrite: bool = False,
) -> Model:
    """Fit the scorers and the audit to a corpus, and save them.

    `inventory` is an `Inventory`, anything that `load_inventory` takes, `induced` or `tagged`,
    which `corelex` means in German, French and Spanish. `monosemous` learns from one-sense nouns
    only. `shares` tags a sample of each noun's mentions. `encoders` and `token_embeddings` name
    pretrained models to add. `credit` goes on the model's card.
    """
    check_output(output, KIND, overwrite=overwrite)
    index, executor = as_index(index), executor or Executor()
    index.verify()
    given = _given_inventory(inventory, index)
    encoders, token_embeddings = as_words(encoders), as_words(token_embeddings)
    nouns = choose_nouns(index, given, min_count, executor)
    strays = stray_lemmas(index, nouns, executor) if _is_foreign(index) and not given else {}
    nouns = [noun for noun in nouns if noun not in strays]
    common = common_nouns(index, nouns, executor)
    if given and given.is_bundled:
        _require_english(index, list(compress(nouns, common)), given)
    tagged = None if given or inventory == "induced" else tag_nouns(index, nouns, seed, executor)
    given = tagged.inventory() if tagged else given
    log.info(f"Counting the contexts of {len(nouns):,} nouns.")
    spaces = count_spaces(index, features.contexts_for(index), nouns, executor=executor)
    with threadpool_limits(executor.jobs):
        blocks = features.corpus_features(spaces, seed)
        inventory = given or induce_inventory(
            nouns, common, features.joined(blocks), induced_senses, seed
        )
        known, frequency = inventory.known(nouns), spaces[0].frequency
        # The second space is the paper's best, or on an unparsed corpus the nearest thing.
        cam = CentroidAttributeModel.fit(
            spaces[1].weighted("loglikelihood"), known, inventory.senses
        )
        readable = spaces[0]
        del spaces
        neighbours = unit(next(iter(blocks.values()))[:, :_NEIGHBOUR_DIMENSIONS])
        blocks |= features.spelling_features(nouns)
        blocks |= features.pretrained_features(nouns, encoders, token_embeddings)
        log.info(f"Learning from the {known.any(axis=1).sum():,} that the inventory lists.")
        groups = variant_groups(nouns, inventory)
        vectors = features.joined(blocks)
        del blocks
        logits = held_out_logits(vectors, known, frequency, groups, monosemous=monosemous)
    log.info("Gathering evidence and auditing the inventory.")
    arrays, texts = _lexical_parts(inventory, readable, common, known, logits)
    arrays |= {
        "frequency": frequency,
        "known": known,
        "logits": logits.astype(np.float16),
        "vectors": _behaviour(neighbours, logits),
        "cam_lemmas": cam.lemmas.astype(np.float16),
        "cam_centroids": cam.centroids,
        "cam_frequency": cam.sense_frequency,
    }
    shares = shares and can_tag(inventory.senses, index)
    forms = {stray: noun for stray, noun in strays.items() if noun not in strays}
    forms |= inflected_forms(index, nouns, executor)
    texts |= {"nouns": nouns, "forms": sorted(f"{form}\t{noun}" for form, noun in forms.items())}
    texts["names"] = [noun for noun in compress(nouns, ~common) if noun == noun.lower()]
    if tagged:
        arrays |= tagged.arrays()
        texts |= {"tagged": tagged.shares(frequency)} if shares else {}
    if inventory.name != BUNDLED_INVENTORY:
        texts["spellings"] = Spellings.of_inventory(inventory).lines
    manifest = {
        "senses": dict(sorted(inventory.senses.names.items())),
        "inputs": {"inventory": inventory.name, "tokens": index.tokens, "sources": index.sources},
        "settings": {
            "min_count": min_count,
            "parsed": index.parsed,
            "monosemous": monosemous,
            "shares": shares,
            "from_tags": tagged is not None,
            "pretrained": [*encoders, *token_embeddings],
        },
        "neighbours": inventory.neighbours(),
        "language": index.language,
        "seed": seed,
        "summary": summarize(index.tokens, nouns, common, known, logits),
    }
    with saving(output, KIND, manifest, overwrite=overwrite) as folder:
        write_parts(folder, arrays, texts)
        if shares and not tagged:
            write_texts(folder, measure(Model(folder, manifest), index, seed, executor))
        (folder / "CARD.md").write_text(model_card(manifest, credit), "utf-8", newline="\n")
    return Model.open(output)


def _given_inventory(inventory: Inventory | StrPath, index: Index) -> Inventory | None:
    """None where the corpus itself is to give the meta senses."""
    given = None if inventory in WITHOUT_WORDNET else as_inventory(inventory)
    if given and given.name == BUNDLED_INVENTORY and _is_foreign(index):
        log.info("With no wordnet of the language, meta senses come from tagged mentions.")
        return None
    return given


def _is_foreign(index: Index) -> bool:
    return index.language != ENGLISH and can_tag(corelex_senses(), index)


def _require_english(index: Index, nouns: Sequence[str], wordnet: Inventory) -> None:
    """False friends, such as German *Kind* and *Tag*, would be enough to build a model from."""
    commonest = nouns[:_TELLING_NOUNS]
    listed = wordnet.known(commonest).any(axis=1).sum()
    if 2 * listed < len(commonest):
        raise InputError(
            index.path,
            f"the English WordNet lists only {listed} of the {len(commonest)} commonest nouns. "
            "Give an --inventory in the corpus's language, or --inventory induced "
            "(in Python, inventory=)",
        )


def _behaviour(contexts: Floats, logits: Floats) -> NDArray[np.int8]:
    """Two nouns behave alike if they share both their contexts and their predicted senses."""
    return np.round(127 * unit(np.hstack([contexts, unit(probability(logits))]))).astype(np.int8)


def _lexical_parts(
    inventory: Inventory,
    space: Space,
    common: NDArray[np.bool_],
    known: NDArray[np.bool_],
    logits: Floats,
) -> tuple[dict[str, Any], dict[str, Sequence[object]]]:
    """What `word`, `alternations` and `gaps` show of the inventory and of the corpus."""
    senses = senses_of(inventory, space.nouns)
    links = _links(inventory, space.nouns, senses)
    evidence = find_evidence(space, known, known | (probability(logits) >= LIKELY))
    audit = Audit(inventory, senses, known, logits, evidence.speaking, links)
    arrays, contexts = _packed(evidence, space)
    synsets = [[(s.synset, s.types, s.gloss) for s in own if s.synset] for own in senses]
    return {"links": links, **arrays}, {
        "contexts": contexts,
        "synsets": synsets,
        "gaps": audit.gaps(common),
    }


def _links(
    inventory: Inventory, nouns: Sequence[str], senses: Sequence[Sequence[ListedSense]]
) -> NDArray[np.int32]:
    column = inventory.senses.column
    links = [
        (row, column[first], column[second], LINKS.index(found.link))
        for row, noun in enumerate(nouns)
        for (first, second), found in find_links(noun, senses[row]).items()
    ]
    return np.array(links, np.int32).reshape(-1, 4)


def _packed(evidence: Evidence, space: Space) -> tuple[Mapping[str, Any], list[str]]:
    noun, sense, context, mentions = evidence.rows.T
    used, context = np.unique(context, return_inverse=True)
    arrays = {
        "evidence": np.array([sense, context, mentions.clip(max=2**16 - 1)], np.uint16),
        "evidence_starts": np.searchsorted(noun, np.arange(len(space.nouns) + 1)).astype(np.int32),
    }
    return arrays, [space.columns[column].describe() for column in used]
