"""llama.cpp's server on loopback, with a small public model.

`.ci/tools` runs this file to fetch and convert the model. llama.cpp's own converter needs PyTorch.
"""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
UNUSED = ("embeddings.position_ids", "pooler.dense.weight", "pooler.dense.bias")


def convert(target):
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_bytes())
    words = Path(hf_hub_download(MODEL, "vocab.txt")).read_text("utf-8").split("\n")
    words = words[: config["vocab_size"]]
    writer = gguf.GGUFWriter(f"{target}.part", "bert")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_token_list(list(map(token_of, words)))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if name not in UNUSED:
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    os.replace(f"{target}.part", target)


def token_of(word):
    """BERT marks a piece that continues a word, and llama.cpp one that begins a word."""
    if word.startswith("[") and word.endswith("]"):
        return word
    return word[2:] if word.startswith("##") else "\u2581" + word


@contextmanager
def running(tools):
    """The process, whose `url` is that of its API."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = [tools / "llama/bin/llama-server", "--model", tools / "minilm.gguf", "--embeddings"]
    arguments += ["--host", "127.0.0.1", "--port", str(port), "--threads", "1", "--log-disable"]
    with subprocess.Popen(arguments, env={"OMP_NUM_THREADS": "1"}) as server:
        try:
            deadline = time.monotonic() + 120
            while not is_ready(port):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            server.url = f"http://127.0.0.1:{port}/v1"
            yield server
        finally:
            server.kill()


def is_ready(port):
    try:
        with urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
            return True
    except OSError:
        return False


if __name__ == "__main__":
    convert(sys.argv[1])
