//! The command-line options that the game and the dedicated server share.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use hullfall_sim::heist::HeistConfig;

use crate::crypto::random_u64;
use crate::invite::is_address;

/// The UDP port that a host listens on by default.
const DEFAULT_PORT: u16 = 7457;
/// The allowed numbers of spheres in a run.
const SPHERE_COUNTS: RangeInclusive<i64> = 1..=100;
/// The allowed radii of a sphere, in metres.
const SPHERE_RADII: RangeInclusive<i64> = 200..=600;
/// A random seed is below this, so that it has at most six digits.
const RANDOM_SEED_LIMIT: u64 = 1_000_000;

/// The size of the heist to play.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct HeistOptions {
    /// Spheres in a run
    #[arg(
        long,
        global = true,
        value_name = "N",
        default_value_t = HeistConfig::new(0).spheres,
        value_parser = clap::value_parser!(u8).range(SPHERE_COUNTS)
    )]
    pub spheres: u8,
    /// Their radius. A smaller one is ready sooner
    #[arg(
        long,
        global = true,
        value_name = "METRES",
        default_value_t = HeistConfig::new(0).radius,
        value_parser = clap::value_parser!(u16).range(SPHERE_RADII)
    )]
    pub radius: u16,
}

impl HeistOptions {
    /// Returns the config of a heist of this size, with `seed` or else a random one.
    pub fn config(&self, seed: Option<u64>) -> HeistConfig {
        let seed = seed.unwrap_or_else(|| random_u64() % RANDOM_SEED_LIMIT);
        HeistConfig {
            spheres: self.spheres,
            radius: self.radius,
            ..HeistConfig::new(seed)
        }
    }
}

/// The options for hosting a game, with or without a window.
#[derive(Clone, Debug, clap::Args)]
pub struct HostOptions {
    /// The address and UDP port to listen on
    #[arg(long, global = true, value_name = "IP:PORT", default_value_t = Self::default().listen)]
    pub(crate) listen: SocketAddr,
    /// The name or address that friends reach this machine by, if not its address on its own network
    #[arg(long, global = true, value_name = "HOST[:PORT]", value_parser = parse_address)]
    pub(crate) address: Option<String>,
    /// Record the game in this new file
    #[arg(long, global = true, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let the scene's files in this folder go to guests and into the recording, besides those in its own
    #[arg(long, global = true, value_name = "FOLDER")]
    pub(crate) root: Option<PathBuf>,
}

fn parse_address(text: &str) -> Result<String, &'static str> {
    let is_bare_ip = text.parse::<IpAddr>().is_ok();
    let is_port_valid = match text.rsplit_once(':') {
        Some((_, port)) => port.parse::<u16>().is_ok_and(|port| port > 0),
        None => true,
    };
    if (is_bare_ip || is_port_valid) && is_address(text) {
        Ok(text.to_owned())
    } else {
        Err("give a name or an IP address, and perhaps a port, such as den.example:7457")
    }
}

impl HostOptions {
    /// Returns the file that the game is to be recorded in.
    pub fn record(&self) -> Option<&Path> {
        self.record.as_deref()
    }
}

impl Default for HostOptions {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::UNSPECIFIED, DEFAULT_PORT).into(),
            address: None,
            record: None,
            root: None,
        }
    }
}
