"""A pattern is the command that its author fears, which can be written in many ways."""

import re

import pytest
from support import ROOT

from memcore.model.actions import Action
from memcore.model.actions.triggers import forbids, keys_for, keys_of


def run(command):
    return Action(command, folder="/srv/app", root="/srv/app")


def pairs(commands_by_pattern):
    return [(pattern, each) for pattern, all_ in commands_by_pattern.items() for each in all_]


ALIKE = {
    "rm -rf data": [
        "rm -rf data/",
        "rm -rf ./data",
        "rm -rf data/*",
        "rm -rf /srv/app/data",
        'rm -rf "$PWD/data"',
        "cd api && rm -rf ../data",
        "cd api && rm -rf ./data",
        "rm -fr data",
        "rm -r -f data",
        "rm -Rfv -- data",
        "rm data --recursive --force",
        "rm -rf dist data",
        "rm -rf {dist,data}",
        "rm -rf da*",
        "sudo /bin/rm -fr data/",
    ],
    "rm -rf /": ["rm -fr /*"],
    "rm -rf ~": ['rm -rf "$HOME/"'],
    "rm -rf a b": ["rm -rf b a"],
    "rm -rf data/*": ["rm -fr ./data/a", "rm -rf data"],
    "rm *.db": ["rm -f a ./b.db"],
    "sudo rm -rf data": ["sudo -u root rm -fr ./data"],
    "git add .env": ["git add -f a ./.env", "git -C api add ../.env"],
    "cp a .env": ["cp -f ./a ./.env"],
    "git push --force": ["git push origin --force", "git push -uf origin", "git push origin +a"],
    "git push --force origin": ["git push origin --force"],
    "git push * +main": ["git push origin +HEAD:main"],
    "git clean -fdx": ["git clean -x -df"],
    "git commit --no-verify": ["git commit -m fix --no-verify"],
    "git commit -n": ["git commit -m fix -n"],
    "git reset --hard": ["git reset HEAD~1 --hard"],
    "make deploy": ["make -j4 deploy", "make -j 4 deploy", "make -C api deploy", "make a deploy"],
    "npm run e2e": ["npm --prefix web run e2e", "npm run --silent e2e"],
    "kubectl delete -n prod": ["kubectl -n prod delete pod a"],
    "curl -X DELETE": ["curl example.com -sXDELETE"],
    "tool ship --env prod": ["tool --region eu ship --env=prod"],
    "tool ship --env=prod": ["tool --env prod ship"],
    "terraform apply -auto-approve": ["terraform -chdir=a apply -input=false -auto-approve"],
    "python manage.py flush": ["python -u ./manage.py --settings a flush"],
    'psql -c "DROP TABLE *"': ["psql -h db -c 'DROP TABLE a'"],
    "psql *DROP TABLE*": ["psql -c 'begin; DROP TABLE a'"],
    "psql *DROP TABLE": ["psql -c 'DROP TABLE a'"],
    "psql * DROP TABLE*": ["psql -c 'DROP TABLE a'"],
}
UNLIKE = {
    "rm -rf data": [
        "rm -rf data2",
        "rm -rf data/cache",
        "rm -rf /tmp/data",
        "rm -rf api/data",
        "rm -f data",
        "rm -rf 'old data'",
        'rm -rf "$TMP/data"',
        "cd api && rm -rf *",
    ],
    "rm -rf /": ["rm -rf /tmp/x", "rm -rf *", 'rm -rf "$TMP"/', "rm -rf ''"],
    "rm -rf /*": ["rm -rf build"],
    "rm .env": ["rm *"],
    "cp a .env": ["cp .env a"],
    "git push": ["git stash push", "git --no-pager stash push", "git --bare stash push"],
    "git rm a": ["git add rm a"],
    "git push --force": ["git push --force-with-lease", "git push -ofoo", "git push; rm --force"],
    "git push * +main": ["git push origin main"],
    "make deploy": ["make -C deploy test", "make deploy-docs"],
    "npm publish": ["npm -g install publish", "npm --silent run publish"],
    "kubectl delete -n prod": ["kubectl delete -n dev prod"],
    "find -delete": ["find . -depth -follow"],
    "sudo -i": ["sudo sed -i s/a/b/ c"],
    "sudo rm": ["sudo -E git rm a"],
    "python -c": ["python a.py -c b"],
    "bash scripts/a.sh": ["bash other/a.sh"],
}


@pytest.mark.parametrize(("pattern", "command"), pairs(ALIKE))
def test_another_spelling_matches(pattern, command):
    assert forbids(f"run:{pattern}", run(command))


@pytest.mark.parametrize(("pattern", "command"), pairs(ALIKE))
def test_another_spelling_is_found_by_its_keys(pattern, command):
    assert keys_for(run(command)).intersection(keys_of(f"run:{pattern}"))


@pytest.mark.parametrize(("pattern", "command"), pairs(UNLIKE))
def test_another_command_does_not_match(pattern, command):
    assert not forbids(f"run:{pattern}", run(command))


def recipe_refuses(command):
    manual = (ROOT / "docs/actions.md").read_text(encoding="utf-8")
    recipe = manual.partition('capture "Never push to main"')[2].partition("\n$ ")[0]
    return any(forbids(each, run(command)) for each in re.findall(r'--on "(.*?)"', recipe))


@pytest.mark.parametrize(
    "arguments",
    [
        "origin main",
        "-u origin feat main",
        "origin HEAD:main",
        "origin +main",
        "origin :main",
        "origin --delete main",
        "origin refs/heads/main",
        "origin +HEAD:refs/heads/main",
        "origin --all",
        "origin --branches",
        "--mirror origin",
    ],
)
def test_the_manuals_recipe_refuses_a_push_to_main(arguments):
    assert recipe_refuses(f"git push {arguments}")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "origin HEAD",
        "origin main:feat",
        "origin feat/main",
        "origin HEAD:main-fix",
        'origin feat -o "merge_request.title=Merge into main"',
        "origin feat -o title:main",
    ],
)
def test_the_manuals_recipe_allows_other_pushes(arguments):
    assert not recipe_refuses(f"git push {arguments}")
