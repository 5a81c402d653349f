"""A self-signed certificate, because phones give their live camera to HTTPS pages only."""

import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from blocksight.export.writing import OWNER_ONLY, whole_file

# Apple devices ask for RSA of at least 2048 bits, and at most 825 days.
KEY_BITS = 2048
LIFETIME = timedelta(days=800)
RENEW_BEFORE_END = timedelta(days=30)
# Phones' clocks differ from ours.
BACKDATE = timedelta(days=1)
_RSA_EXPONENT = 65537


def tls_context(path: Path, hosts: Sequence[str]) -> ssl.SSLContext:
    """Use the key and certificate at `path`, made anew if they do not serve for `hosts`.

    They are kept between runs so that a phone that has accepted them is not asked again.
    """
    names = [_subject_name(host) for host in hosts]
    if not _still_serves(path, names):
        with whole_file(path, OWNER_ONLY) as file:
            file.write(_new_key_and_certificate(names))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def _subject_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _still_serves(path: Path, names: Sequence[x509.GeneralName]) -> bool:
    try:
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        covered = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    lasts = certificate.not_valid_after_utc > datetime.now(UTC) + RENEW_BEFORE_END
    return lasts and set(names) <= set(covered)


def _new_key_and_certificate(names: Sequence[x509.GeneralName]) -> bytes:
    key = rsa.generate_private_key(_RSA_EXPONENT, KEY_BITS)
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "blocksight")])
    start = datetime.now(UTC) - BACKDATE
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ) + certificate.public_bytes(pem)
