"""A public server, and the phones that come to it."""

from contextlib import closing, contextmanager

from blocksight.webui.app import create_app, open_services
from blocksight.webui.clubs import Public
from tests.material import grid, new_game

NAME = "games.test"
SITE = f"https://{NAME}"


@contextmanager
def public_app(folder, most_clubs=5, **more):
    with closing(open_services(folder, public=Public(SITE, most_clubs, **more))) as services:
        app = create_app(services)
        app.config.update(SERVER_NAME=NAME, PREFERRED_URL_SCHEME="https")
        yield app


def phone(app, address="192.0.2.7"):
    """As the proxy passes it on. The address is only ever written into a WSGI environment."""
    client = app.test_client()
    client.environ_base["HTTP_X_FORWARDED_FOR"] = address
    return client


def founder(app, **keys):
    """The host of a new club, and its first game."""
    host = phone(app)
    return host, new_game(host, grid("B"), **keys)


def guest_of(host):
    guest = phone(host.application)
    assert guest.get(host.get("/api/v1/invitation").json["url"]).location == "/"
    return guest


def titles(client):
    return [game["title"] for game in client.get("/api/v1/games").json["games"]]
