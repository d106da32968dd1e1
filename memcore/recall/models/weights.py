BASE = -5.0
WEIGHTS = {"closeness": 1.0, "share_of_prompt": 2}
