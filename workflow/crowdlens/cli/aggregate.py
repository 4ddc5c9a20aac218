from argparse import Namespace

from crowdlens.cli.common import print_csv, read
from crowdlens.core.errors import counted
from crowdlens.core.progress import say
from crowdlens.studies.consensus.labels import label_items


def main(arguments: Namespace) -> int:
    crowd = read(arguments)
    labelling = label_items(crowd, arguments.method, arguments.max_gap, arguments.use_gold)
    if labelling.consensus.converged is False:
        say(f"Warning: {arguments.method} did not converge. These are its last round's labels.")
    for warning in labelling.consensus.warnings:
        say(f"Warning: {warning}")
    ties = labelling.ties()
    if any(ties.values()):
        say(
            f"Ties: {counted(ties['votes'], 'item', 'have')} tied votes. After {arguments.method}, "
            f"{counted(ties['labels'], 'item', 'are')} tied. "
            "A tied item gets the first of its best classes."
        )
    if arguments.use_gold:
        known = counted((crowd.gold >= 0).sum(), "item")
        say(f"Gold is kept for {known}, and recalibrates the rest.")
    if labelling.fair:
        say(str(labelling.fair))
    print_csv(labelling.final_table(arguments.probabilities), arguments.spreadsheet)
    return 0
