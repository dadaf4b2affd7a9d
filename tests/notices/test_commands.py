"""`turnery test-mail`, and the flags for mail and push."""

import datetime
import ipaddress
import ssl

import pytest
from aiosmtpd.smtp import AuthResult
from click.testing import CliRunner
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from support.post import SENDER, MailServer
from turnery.cli import main
from turnery.site.notices.mail import smtp


def send_test(url):
    flags = ["--smtp", url, "--mail-from", SENDER]
    return CliRunner().invoke(main, ["test-mail", "ann@club.test", *flags])


@pytest.fixture
def tls(tmp_path):
    """A server's context for 127.0.0.1, whose `certificate` nobody trusts yet."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=mail"), datetime.timedelta(days=1)
    host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(host, critical=False).sign(key, hashes.SHA256())
    pem, file = serialization.Encoding.PEM, tmp_path / "mail.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    context.certificate = file
    yield context
    smtp._tls.cache_clear()


def test_the_test_mail_arrives_or_the_command_says_why_not():
    with MailServer() as server:
        assert send_test(server.url).exit_code == 0
        server.answers.append("554 Not from you")
        refused = send_test(server.url)
    [mail] = server.to("ann@club.test")
    assert mail["From"] == SENDER
    assert refused.exit_code == 1 and "554 Not from you" in refused.output
    assert "Connection refused" in send_test(server.url).output


def test_tls_is_verified_and_the_password_is_never_shown(tls, monkeypatch):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=tuple(login) == (b"me@club", b"p/ss"), handled=False)

    login = {"auth_required": True, "authenticator": check}
    with MailServer(tls_context=tls, **login) as plain, MailServer(tls) as wrapped:
        url = f"smtp://me%40club:p%2Fss@127.0.0.1:{plain.port}"
        assert "certificate verify failed" in send_test(url).output
        monkeypatch.setenv("SSL_CERT_FILE", str(tls.certificate))
        smtp._tls.cache_clear()
        assert send_test(url).exit_code == 0
        assert send_test(f"smtps://127.0.0.1:{wrapped.port}").exit_code == 0
        wrong = send_test(url.replace("p%2Fss", "hunter2")).output
    assert "535" in wrong and "hunter2" not in wrong
    assert len(plain.mails) == len(wrapped.mails) == 1


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--smtp", "smtp://mail.test"], "needs --mail-from"),
        (["--mail-from", "a@club.test"], "needs --smtp"),
        (["--smtp", "mail.test"], "must be like smtp://"),
        (["--smtp", "smtp://me:hunter2/@mail.test"], "%2F"),
        (["--mail-from", "The Club"], "not an e-mail address"),
        (["--push-services", "https://push.test/path"], "not a push service"),
    ],
)
def test_bad_flags_stop_the_start_with_their_reason(flags, reason):
    answer = CliRunner().invoke(main, ["serve", *flags])
    assert answer.exit_code and reason in answer.output and "hunter2" not in answer.output
