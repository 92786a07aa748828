from urllib.parse import quote, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from posecue.errors import UsageError
from posecue.redaction import hide_secrets
from posecue.video.address import parse_address

passwords = st.text("ab12#@%/?: é", max_size=12).map(lambda text: f"{text}#Z")


@given(passwords, st.booleans(), st.sampled_from(["cam.local", "127.0.0.1:554", "[::1]:554"]))
def test_any_password_reaches_the_camera_raw_or_encoded(password, is_encoded, host):
    typed = quote(password, safe="") if is_encoded else password
    address = parse_address(f"rtsp://admin:{typed}@{host}/live?channel=1")
    sent = urlsplit(address.secret_url)
    assert (sent.username, unquote(sent.password)) == ("admin", password)
    assert address.secret_url.endswith(f"@{host}/live?channel=1")
    assert "Z" not in repr(address)


@given(
    passwords,
    st.sampled_from(["rtsp://a:{}@h/x", "rtsp:/a:{}@h", "a:{}@h/x", "h/x?pwd={}", "h/password={}"]),
)
def test_a_mistyped_address_is_quoted_without_its_password(password, form):
    assert "Z" not in hide_secrets(f"No such command '{form.format(password)}'.")


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("RTSP://cam", "rtsp://cam"),
        (
            "http://cam:81/v.cgi?user=me@home&pwd=a@b#c",
            "http://cam:81/v.cgi?user=me@home&pwd=a@b%23c",
        ),
        (
            "rtsp://cam:554/user=a_password=b@c_channel=1",
            "rtsp://cam:554/user=a_password=b@c_channel=1",
        ),
        ("rtsp://me@home.org:pass@cam/1", "rtsp://me%40home.org:pass@cam/1"),
        ("rtsp://admin:123/abc@cam/1", "rtsp://admin:123%2Fabc@cam/1"),
    ],
)
def test_the_host_is_found(typed, sent):
    address = parse_address(typed)
    assert (address.host, address.secret_url) == ("cam", sent)


@pytest.mark.parametrize(
    "text",
    [
        "ftp://a:hush@cam",
        "rtsp://a:hush@",
        "rtsp://a:hush",
        "rtsp://a:hush@cam:99999",
        "a:hush@cam",
    ],
)
def test_a_wrong_url_is_refused_without_being_quoted(text):
    with pytest.raises(UsageError) as raised:
        parse_address(text)
    assert "hush" not in str(raised.value)


def test_a_login_is_literal_and_replaces_that_in_the_url():
    address = parse_address("rtsp://old:gone@cam/1", ("me", "50%25"))
    assert address.secret_url == "rtsp://me:50%2525@cam/1"
