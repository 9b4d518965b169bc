//! The configuration of QUIC and TLS, with certificate pinning: a host makes a self-signed
//! certificate for each game, and a guest trusts only the one whose fingerprint is in its invite.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{ClientConfig, ServerConfig, TransportConfig, VarInt};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};

use crate::crypto::sha256;
use crate::invite::Fingerprint;

pub(super) const SERVER_NAME: &str = "hullfall";
/// A connection ends after this many milliseconds in which nothing is received.
const IDLE_TIMEOUT_MS: u32 = 10_000;
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(1);
/// The round-trip time that QUIC assumes until it has measured one.
const INITIAL_ROUND_TRIP: Duration = Duration::from_millis(100);
const DATAGRAM_RECEIVE_BUFFER_BYTES: usize = 64 << 10;
const DATAGRAM_SEND_BUFFER_BYTES: usize = 16 << 10;
/// The bytes that may be in flight, which is enough for the traffic of a whole outage.
const CONGESTION_WINDOW_BYTES: u64 = 160 << 10;

/// A congestion controller whose window never changes.
///
/// A game's traffic is small and steady. QUIC's own controller would read random loss as
/// congestion, and starve it.
#[derive(Clone, Copy)]
struct FixedWindow;

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        CONGESTION_WINDOW_BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn initial_window(&self) -> u64 {
        self.window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(*self)
    }
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds with only a C compiler"
)]
fn crypto_provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn transport_config() -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE_INTERVAL))
        .initial_rtt(INITIAL_ROUND_TRIP)
        .max_concurrent_bidi_streams(0_u8.into())
        .max_concurrent_uni_streams(1_u8.into())
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BUFFER_BYTES))
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER_BYTES)
        .mtu_discovery_config(None)
        .congestion_controller_factory(Arc::new(FixedWindow));
    config.into()
}

/// Makes a new certificate. Returns a server's configuration with it, and its fingerprint.
pub(crate) fn server_config() -> (ServerConfig, Fingerprint) {
    try_server_config().expect("the system has a source of randomness")
}

fn try_server_config() -> Result<(ServerConfig, Fingerprint), Box<dyn std::error::Error>> {
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
    let certificate = rcgen::CertificateParams::new([SERVER_NAME.to_owned()])?
        .self_signed(&key)?
        .der()
        .clone();
    let fingerprint = sha256(&certificate);
    let private_key = PrivatePkcs8KeyDer::from(key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![certificate], private_key.into())?;
    config.transport_config(transport_config());
    Ok((config, fingerprint))
}

/// Returns a guest's configuration, which accepts only the certificate with the `trusted`
/// fingerprint.
pub(crate) fn client_config(trusted: Fingerprint) -> ClientConfig {
    let tls = rustls::ClientConfig::builder_with_provider(crypto_provider().into())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(PinnedCertificate(trusted)))
        .with_no_client_auth();
    let crypto = QuicClientConfig::try_from(tls).expect("ring has QUIC's ciphers");
    let mut config = ClientConfig::new(Arc::new(crypto));
    config.transport_config(transport_config());
    config
}

#[derive(Debug)]
struct PinnedCertificate(Fingerprint);

impl ServerCertVerifier for PinnedCertificate {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if sha256(certificate) == self.0 {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        rustls::crypto::verify_tls13_signature(
            message,
            certificate,
            signature,
            &crypto_provider().signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
