import gzip
import json

import pytest
from support import ROOT

from memcore import MemcoreError
from memcore.model import credentials
from memcore.model.credentials import plain

# Put together here, so that no scanner takes this file for a leak.
BODY = "Ab3dEf6hIj9lMn2pQr5tUv8xYz1bCd4fGh7j"
SECRETS = [
    "the staging password is now Xk9mP2qL7vB",
    "the password for db.example.com is Hunter2024",
    'db_password      = "hunter2222"',
    f"STRIPE_KEY={BODY}",
    "REDIS_PASS=s3cretpw",
    "Staging password:\nXk9mP2qL",
    "Xk9mP2qL is the staging password",
    "密码：Ｘｋ９ｍＰ２ｑＬ",
    f"deploy --api-key {BODY}",
    "CREATE USER app WITH PASSWORD 'correcthorse'",
    "账号密码：admin/Abc12345",
    "**Password:** Hunter2024!",
    "The password on db1 is Hunter2024!",
    "账号admin，密码abc123456",
    "psql --password hunter22",
    "PRIVATE_KEY=0x" + "3f2a9c1d" * 8,
    "The password for the staging database is Xk9mP2qL7vB",
    "测试账号 admin，密码 Admin@123456",
    "密码：「Xk9mP2qL7」",
    "密碼：ADMIN_2026",
    "password: $uperS3cret!",
    "Password (staging): Aes2026!xyz",
    "DB_PASS=Xk9mP2qL7vB",
    "mysql -uroot -pXk9mP2qL7vB",
    "curl -u admin:Xk9mP2qL7vB localhost",
    f"the API key for Stripe prod is {BODY}",
    f"SECRET_KEY_BASE={BODY}",
    "https://example.com/cgi-bin/webhook/send?key=" + "0123abcd-" * 4,
    f"use ghp_{BODY} for CI",
    f"密钥sk-{BODY}",
    f"OPENAI_KEY=sk-proj-{BODY}",
    "AKIA" + "IOSFODNN7EXAMPLE",
    "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIE",
    f"Authorization: Bearer {BODY}",
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    "xoxb-" + f"123456789012-{BODY}",
    "postgres://app:s3cretpw@db.example.com/app",
    "数据库密码：Xk29!pq7",
    "测试账号的密码是 admin123",
    "密码：hunter，别外传",
    "password: hunter2",
    'DB_PASSWORD="correcthorse"',
    "The password is Tr0ub4dor",
    f"aws_secret_access_key = {BODY}",
    f'{{"api_key": "{BODY}"}}',
    "The admin password (Summer2024) expires in May",
    "The wifi password (hunter2go) is on the fridge",
    "the door code (4821) changes monthly",
    "数据库密码（Abc12345）不要改",
    "門禁密碼【882211】",
    "密码是[Abc12345]",
    "密码『qwer1234』",
    "password ‘Summer2024’",
    "card 4111 1111 1111 1111 CVV is 123",
    "CVV 123, card 4111 1111 1111 1111",
    "Amex 3782 822463 10005, security code 1234",
    "卡號 4111-1111-1111-1111\n有效期 12/28\n背面末三碼 123",
    "Card 4111111111111111 03/28 731",
    "Amex 3782 822463 10005, 09/29, 4-digit code 7712",
    "Card 4111 1111 1111 1111, exp 03/28, CVV (on the back) 731",
    "The CVV is 731.",
    "安全码（CVV）：731",
    "PIN for the company card (Barclays): 5518",
    "1688账号：meishop，密码：hengmei@88",
    "The new password is «Tulip2291x».",
]
HARMLESS = [
    "Hashing a password: bcrypt@5",
    "To reset the password, run node@18 scripts/reset",
    "The CVV is 3 digits",
    "The password (argon2id) is never logged",
    "The password (staging) is in the vault",
    "Password (Office365): ask Li",
    "MySQL answers wrong password (1045) when the host is not allowed",
    "All tests pass (4500)",
    "generate_password(1024)",
    "旧密码（2024）已经作废",
    "密码（8位以上）",
    "Pay to card 4111 1111 1111 1111, and ask Li for the CVV",
    "The password policy is NIST-800-63B",
    "The GitHub secret is DEPLOY_KEY_2024",
    "The secret is arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod/db-Xk9mP2",
    "the error code for wrong password is 401",
    "mutation Login($password: String!) { login(password: $password) }",
    "The password for Office365 is in the vault",
    "管理员账号是 admin2024，密码找小李要",
    'docker run -v "$PWD":/usr/share/nginx/html nginx',
    "password_reset_timeout = 3600",
    "password_policy=strict",
    "Set render_pass: shadow",
    "docker run --name mysql -p3306:3306 mysql:8",
    "密码是 AES256GCM 加密",
    "token: Ed25519-signed JWT",
    "密码8-20位",
    "The password is UTF-8 encoded before hashing",
    "密码是RSA2048加密后传输",
    "忘记密码：ForgotPassword.vue 组件",
    "connect(password=db_password)",
    "The token is ERC20Upgradeable",
    "The password for staging is in the team vault",
    "密码 hash 之后再存",
    "password_min_length = 12",
    "Run mysql -uroot -p and type it in",
    "curl -u user:$TOKEN localhost",
    "Fixed in 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
    "Request 123e4567-e89b-12d3-a456-426614174000 failed",
    "The password is stored in the vault",
    "Passwords: hashed with argon2id",
    "password: ${DB_PASSWORD}",
    "password = os.environ['DB_PASSWORD']",
    "postgres://app:<password>@localhost/app",
    "密码是用 bcrypt 加密的",
    "密码：至少八位",
    "max_token: 4096",
    "The token is refreshed every 15 minutes",
    "token: GITHUB_TOKEN",
    "secret: projects/app/secrets/db",
    "Use scikit-learn, also known as sk-learn-is-not-its-name",
    "The task-management-and-scheduling-service owns it",
]


@pytest.mark.parametrize("text", SECRETS)
def test_a_credential_is_refused_and_never_echoed(world, text):
    done = world.run("capture", "-", given=text.encode())
    assert done.status == 1
    assert done.out == ""
    assert "seems to hold" in done.err
    assert not any(word in done.err for word in text.split() if not word.isalpha())
    assert not world.home.exists()


@pytest.mark.parametrize("text", HARMLESS)
def test_hashes_and_talk_about_secrets_pass(text):
    assert credentials.find(text) is None


@pytest.mark.parametrize("option", ["--tag", "--key", "--reason", "--external-id"])
def test_no_other_field_takes_a_credential(world, option):
    assert world.run("capture", "A note", option, SECRETS[0]).status == 1


@pytest.mark.parametrize(
    "evidence", [{"log": [{"line": SECRETS[0]}]}, {"token": BODY}, {f"ghp_{BODY}": 1}]
)
def test_evidence_takes_no_credential(memory, evidence):
    with pytest.raises(MemcoreError, match="seems to hold"):
        memory.capture("A note", evidence=evidence)


def share_refused(texts):
    refused = [text for text in texts if credentials.find(text)]
    return len(refused) / len(texts)


def test_the_share_that_is_refused_of_notes_written_without_sight_of_the_code():
    # Model-written, with made-up values. It is packed so that no scanner takes it for a leak.
    packed = (ROOT / "tests/data/credentials.json.gz").read_bytes()
    notes = json.loads(gzip.decompress(packed))
    assert share_refused(notes["secrets"]) >= 0.95
    assert share_refused(notes["ordinary"]) <= 0.02


def test_a_plain_opening_holds_no_credential():
    notes = json.loads(gzip.decompress((ROOT / "tests/data/credentials.json.gz").read_bytes()))
    openings = [plain.opening(text) for text in (*SECRETS, *notes["secrets"])]
    assert [opening for opening in openings if credentials.find(opening)] == []


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Fix the task list in src/cart.py, step 2", "Fix the task list in src/cart.py, step 2"),
        ("比较两个场地，预算 300 元", "比较两个场地，预算 300 元"),
        ("Token refresh fails with 401", "Token refresh fails with 401"),
        ("Fix the key rotation bug in auth.py", "Fix the key rotation bug in auth.py"),
        ("Fix the password reset page", "Fix the password reset page"),
        ("Close #4521 before v2.3", "Close #4521 before v2.3"),
        ("写2024年的总结", "写2024年的总结"),
        ("2024 opens the safe", "… opens…"),
        ("The door code 2024", "The door code…"),
        ("The token for staging is marmalades", "The token for staging is…"),
        ("Use password marmalades there", "Use password…"),
        ("Try Xk9mP2qL on staging", "Try … on staging"),
        ("The password is marmalades", "The password…"),
        ("口令是 qiufengsaoluoye", "口令是 …"),
        ("mysql -p marmalades", "mysql -p…"),
    ],
)
def test_a_plain_opening_keeps_prose(text, kept):
    assert plain.opening(text) == kept


@pytest.mark.parametrize("text", ["shipping_pin is tiger", "mapping-pin 1984 tiger"])
def test_a_clue_counts_after_a_word_that_only_holds_its_letters(text):
    assert "tiger" not in plain.opening(text)


@pytest.mark.parametrize("text", ["The safe opens with 4821", "The vault opens with Tiger2024x"])
def test_what_opens_a_lock_is_a_password(text):
    assert credentials.find(text) == "password"


@pytest.mark.parametrize("text", ["The window opens with 1280 by 720", "It opens with Chrome120"])
def test_other_things_open_with_no_password(text):
    assert credentials.find(text) is None
