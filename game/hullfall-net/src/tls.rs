//! QUIC's settings. A host makes a certificate for each game, and a guest trusts only the one whose
//! fingerprint is in its invite.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{Controller, ControllerFactory};
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{ClientConfig, ServerConfig, TransportConfig, VarInt};
use ring::digest::{SHA256, digest};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};

use crate::invite::Fingerprint;

pub(crate) const SERVER_NAME: &str = "hullfall";
/// Milliseconds of silence that end a connection.
const PATIENCE: u32 = 10_000;

/// Bytes that may be in flight, whatever is lost. A game's traffic is small and steady, and QUIC's
/// own controller would read random loss as congestion and starve it. This holds an outage's worth.
#[derive(Clone, Copy)]
struct SteadyWindow;

impl Controller for SteadyWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        160 << 10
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

impl ControllerFactory for SteadyWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(*self)
    }
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds with only a C compiler"
)]
fn ciphers() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn transport() -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(PATIENCE).into()))
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams(0_u8.into())
        .max_concurrent_uni_streams(1_u8.into())
        .datagram_receive_buffer_size(Some(64 << 10))
        .datagram_send_buffer_size(16 << 10)
        .mtu_discovery_config(None)
        .congestion_controller_factory(Arc::new(SteadyWindow));
    config.into()
}

fn fingerprint(certificate: &[u8]) -> Fingerprint {
    digest(&SHA256, certificate)
        .as_ref()
        .try_into()
        .expect("SHA-256 has 32 bytes")
}

pub(crate) fn host() -> (ServerConfig, Fingerprint) {
    let make = || -> Result<_, Box<dyn std::error::Error>> {
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519)?;
        let certificate = rcgen::CertificateParams::new([SERVER_NAME.to_owned()])?
            .self_signed(&key)?
            .der()
            .clone();
        let print = fingerprint(&certificate);
        let mut config = ServerConfig::with_single_cert(
            vec![certificate],
            PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
        )?;
        config.transport_config(transport());
        Ok((config, print))
    };
    make().expect("the system has a source of randomness")
}

pub(crate) fn guest(trusted: Fingerprint) -> ClientConfig {
    let versions = rustls::ClientConfig::builder_with_provider(ciphers().into())
        .with_protocol_versions(&[&rustls::version::TLS13]);
    let checked = versions
        .expect("ring has TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Pinned(trusted)));
    let mut config = ClientConfig::new(Arc::new(
        QuicClientConfig::try_from(checked.with_no_client_auth()).expect("ring has QUIC's ciphers"),
    ));
    config.transport_config(transport());
    config
}

#[derive(Debug)]
struct Pinned(Fingerprint);

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        (fingerprint(own) == self.0)
            .then(ServerCertVerified::assertion)
            .ok_or(CertificateError::UnknownIssuer.into())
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
        own: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        rustls::crypto::verify_tls13_signature(
            message,
            own,
            signature,
            &ciphers().signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
