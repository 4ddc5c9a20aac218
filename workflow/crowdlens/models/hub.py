"""Find an encoder's files: a local folder, the Hugging Face cache, or the hub."""

import sys
from pathlib import Path

from crowdlens.config.encoder import Encoder
from crowdlens.core.errors import CrowdlensError

# Safetensors only: the other weight formats are pickles.
FILES = ["*.json", "*.txt", "*.model", "*.spm", "*.codes", "model*.safetensors"]
INCOMPLETE = "it needs config.json and weights as safetensors, which another revision may have"


def _complete(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob("model*.safetensors"))


def fetch(encoder: Encoder) -> Path:
    """Like `locate`, but a cached copy that may lack a file of its tokenizer is completed."""
    folder = locate(encoder)
    if Path(encoder.name).is_dir() or (folder / "tokenizer.json").is_file():
        return folder
    return locate(encoder, cache_first=False)


def locate(encoder: Encoder, cache_first: bool = True) -> Path:
    """The encoder's folder. The network is used only if the cache lacks it."""
    name, why = encoder.name, INCOMPLETE
    if not Path(name).is_dir():
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        if not sys.stderr.isatty():
            disable_progress_bars()
        for offline in (cache_first, not cache_first):
            try:
                folder = snapshot_download(
                    name,
                    revision=encoder.revision,
                    allow_patterns=FILES,
                    ignore_patterns=["*/*"],
                    local_files_only=offline,
                )
            except Exception as error:  # the hub's errors share no narrower base class
                why = f"it is not cached, and the hub did not give it: {type(error).__name__}"
            else:
                if _complete(Path(folder)):
                    return Path(folder)
                why = INCOMPLETE
    elif _complete(Path(name)):
        return Path(name)
    raise CrowdlensError(
        f"The encoder {name} is not available ({why}). Check the name, then run the fetch target "
        "with access to huggingface.co, or set encoder.name to a folder that holds the model."
    )
