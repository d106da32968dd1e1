"""From text to terms, in English and Chinese, with the word data that this needs."""
