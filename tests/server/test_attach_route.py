def test_an_attached_page_takes_the_servers_allowed_writes_unless_it_has_its_own(start):
    http = start(check={"allow_writes": ["/api/history"]})

    def script(trial, **options):
        return http.post(f"/trials/{trial}/cases/text-reply/attach", json=options).json()["script"]

    assert "/api/history" in script("a")
    assert "/api/history" not in script("b", allowWrites=[])
