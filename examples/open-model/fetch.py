"""Download a SmolLM2 model from Hugging Face and write it as 8-bit GGUF.

Usage: fetch.py MODEL OUTPUT.gguf

conda-forge's llama.cpp comes without its converter, which needs PyTorch. This
one knows only the SmolLM2 family, and refuses anything else.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

Tensor = NDArray[np.float32]


def read_json(model: str, name: str) -> Any:
    """Return one of the model's JSON files."""
    return json.loads(Path(hf_hub_download(model, name)).read_bytes())


def read_tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """Yield the tensors of a bfloat16 safetensors file, which NumPy cannot load."""
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            if entry["dtype"] != "BF16":
                sys.exit(f"{name} is {entry['dtype']}, and only BF16 is supported")
            start, end = entry["data_offsets"]
            file.seek(8 + header_size + start)
            halves = np.frombuffer(file.read(end - start), dtype="<u2")
            # A bfloat16 is the upper half of a float32.
            floats = (halves.astype(np.uint32) << 16).view(np.float32)
            yield name, floats.reshape(entry["shape"])


def interleave(weights: Tensor, heads: int) -> Tensor:
    """Reorder each head's rows for llama.cpp's rotary embedding.

    Transformers rotates row i with row i + half; llama.cpp rotates neighbours.
    """
    rows = np.arange(len(weights)).reshape(heads, 2, -1)
    return weights[rows.transpose(0, 2, 1).ravel()]


def describe_network(out: gguf.GGUFWriter, config: Any) -> None:
    """Record the shape of the network."""
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    out.add_quantization_version(gguf.GGML_QUANT_VERSION)


def describe_tokenizer(out: gguf.GGUFWriter, config: Any, tokenizer: Any) -> None:
    """Record the vocabulary and its merges."""
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {t["content"] for t in tokenizer["added_tokens"] if t["special"]}
    merges = tokenizer["model"]["merges"]
    kind = gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kind.CONTROL if t in special else kind.NORMAL for t in tokens])
    out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)


def convert(model: str, output: Path) -> None:
    """Write the model to output, which appears only once it is whole."""
    config = read_json(model, "config.json")
    if config["model_type"] != "llama" or config["vocab_size"] != 49152:
        sys.exit(f"{model} is not a SmolLM2 model")
    partial = output.with_suffix(".partial")
    out = gguf.GGUFWriter(partial, "llama")
    out.add_name(model)
    describe_network(out, config)
    describe_tokenizer(out, config, read_json(model, "tokenizer.json"))

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, weights in read_tensors(Path(hf_hub_download(model, "model.safetensors"))):
        if name.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        renamed = names.get_name(name, try_suffixes=[".weight"])
        if renamed is None:
            sys.exit(f"llama.cpp has no place for the tensor {name}")
        if weights.ndim == 1:
            out.add_tensor(renamed, weights)
        else:
            out.add_tensor(renamed, gguf.quantize(weights, q8), raw_dtype=q8)

    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    partial.replace(output)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: fetch.py MODEL OUTPUT.gguf")
    convert(sys.argv[1], Path(sys.argv[2]))
