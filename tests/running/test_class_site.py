import json
import re

from tests.site import Site, grade

PASSWORD = "plum-tree-42"


def test_the_learners_data_becomes_the_first_accounts(site, visit, words):
    site.do("import", words(2))
    assert "too short" in site.command("admin", "teacher", typed="short\n").stderr
    site.do("admin", "teacher", typed=PASSWORD + "\n")
    site.environment["STUDYAPP_ACCOUNTS"] = "1"
    visitor = visit(site.start())
    assert visitor.send("/").location == "/sign-in/?next=/"
    assert b"Words" in visitor.arrive("Teacher", PASSWORD).send("/").body


def test_a_class_is_never_served_without_accounts(site):
    site.do("admin", "one", typed=PASSWORD)
    site.do("admin", "two", typed=PASSWORD)
    done = site.command("--no-browser", "--port", 0)
    assert (done.returncode, "STUDYAPP_ACCOUNTS=1" in done.stderr) == (1, True)


def test_without_accounts_a_proxy_is_refused(site, visit):
    assert visit(site.start()).send("/", X_Forwarded_For="203.0.113.5").status == 403


def test_two_processes_serve_one_database_and_one_media_folder(site, visit):
    site.do("admin", "teacher", typed=PASSWORD)
    site.environment["STUDYAPP_ACCOUNTS"] = "1"
    with Site(site.folder, **site.environment).start() as twin:
        one, two = visit(site.start()).arrive("teacher", PASSWORD), visit(twin)
        two.cookies, two.key = one.cookies, one.key
        upload = (
            b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.gif"\r\nContent-Type: image/gif'
        )
        name = one.send(
            "/cards/picture/",
            upload + b"\r\n\r\nGIF89a\r\n--x--\r\n",
            Content_Type="multipart/form-data; boundary=x",
        ).body.decode()
        assert two.send(f"/media/{name}").body == b"GIF89a"
        job = one.post("/import/", text="Q: Owl?\nA: Bird").location
        while b"Import 1 card" not in two.send(job).body:
            pass
        two.post(f"{job}answer/")
        while b"Imported 1 card" not in one.send(job).body:
            pass
        card = int(re.search(rb'name="card" value="(\d+)"', two.send("/cards/?q=owl").body)[1])
        item = grade(card, 0)
        assert [json.loads(each.sync(item).body)["answers"] for each in (one, two)] == [{item["id"]: ""}] * 2
    assert site.query("select count(*) from studyapp_review") == [(1,)]


def test_behind_an_https_proxy_the_deployment_check_is_clean(site, visit):
    site.environment |= {"STUDYAPP_ACCOUNTS": "1", "STUDYAPP_URL": "https://study.example.org"}
    assert "no issues (0 silenced)" in site.manage("check", "--deploy", "--fail-level", "WARNING")
    visitor, proxied = visit(site.start()), {"Host": "study.example.org", "X_Forwarded_For": "203.0.113.5"}
    assert visitor.send("/health/").body == b"ok"
    assert visitor.send("/sign-in/", **proxied).location == "https://study.example.org/sign-in/"
    proxied |= {"X_Forwarded_Proto": "https", "Origin": "https://study.example.org"}
    assert visitor.send("/sign-in/", **proxied).status == 200
    visitor.send(
        "/sign-in/", b"username=a&password=b", Content_Type="application/x-www-form-urlencoded", **proxied
    )
    assert site.query("select address from studyapp_attempt") == [("203.0.113.5",)]
    assert visitor.send("/sign-in/", **proxied | {"Host": "other.example.org"}).status == 400


def test_a_public_address_without_its_scheme_is_refused(tmp_path):
    site = Site(tmp_path, STUDYAPP_ACCOUNTS="1", STUDYAPP_URL="study.example.org")
    done = site.command("--no-browser", "--port", 0)
    assert (done.returncode, "must begin with https://" in done.stderr) == (1, True)
