"""Local OpenPGP, DKIM and TLS keys, and mail signed with them."""

import base64
from datetime import UTC, datetime, timedelta
from email import policy
from email.message import EmailMessage
from functools import cache
from ipaddress import ip_address

import pysequoia
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa


class Keyholder:
    def __init__(self):
        self._secret = pysequoia.Tsk.generate("Player <player@example.org>")
        self.public = str(self._secret.extract_certificate())

    def inline(self, text):
        return pysequoia.sign(self._secret.signer(), text.encode(), mode=pysequoia.SignatureMode.CLEAR).decode()

    def mime(self, text):
        """From the Content-Type header onwards."""
        part = EmailMessage(policy.SMTP)
        part.set_content(text, cte="quoted-printable")
        content = part.as_bytes()
        signature = pysequoia.sign(self._secret.signer(), content, mode=pysequoia.SignatureMode.DETACHED)
        return (
            b'Content-Type: multipart/signed; protocol="application/pgp-signature"; boundary=b\r\n\r\n--b\r\n'
            + content
            + b"\r\n--b\r\nContent-Type: application/pgp-signature\r\n\r\n"
            + signature
            + b"\r\n--b--\r\n"
        )


@cache
def domain_key():
    """The private key, and the DNS record that publishes its other half."""
    key, formats = rsa.generate_private_key(65537, 2048), serialization
    private = key.private_bytes(formats.Encoding.PEM, formats.PrivateFormat.PKCS8, formats.NoEncryption())
    public = key.public_key().public_bytes(formats.Encoding.DER, formats.PublicFormat.SubjectPublicKeyInfo)
    return private, b"v=DKIM1; k=rsa; p=" + base64.b64encode(public)


def stand_in_dns(name):
    return domain_key()[1] if name.startswith("club._domainkey.") else None


def loopback_certificate():
    """A key and its self-signed certificate, in one PEM file."""
    private, now = domain_key()[0], datetime.now(UTC)
    key, name = serialization.load_pem_private_key(private, None), x509.Name.from_rfc4514_string("CN=loopback")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    return private + builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
