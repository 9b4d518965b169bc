//! A server that is listening on the network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use anydown::formats::Problem;

use crate::node_thread::bind;
use crate::recording::Recorder;
use crate::{Host, HostOptions, Invite, NodeThread, Server, StartError, World};

/// A game that is open to the network.
pub struct Hosting {
    /// The server, on its thread.
    pub server: NodeThread<Server>,
    bound_address: SocketAddr,
    /// The folder whose files may be shared, besides the scene's own.
    root: Option<PathBuf>,
}

impl Hosting {
    /// Starts to serve a game of `world`.
    ///
    /// # Errors
    /// If the world cannot be [shared](World::shared), or the socket or the recording cannot be
    /// opened.
    pub fn start(world: World, options: &HostOptions) -> Result<Self, StartError> {
        let root = options.root.clone();
        let world = world.shared(root.as_deref())?;
        // The socket is opened first, so that a port that is in use leaves no empty recording
        // behind.
        let (socket, bound_address) = bind(options.listen)?;
        let recorder = options.record().map(Recorder::create).transpose()?;
        let host = Host::new(world).with_recorder(recorder);
        let address = advertised_address(bound_address, options.address.as_deref(), interface_ips);
        Ok(Self {
            server: NodeThread::spawn(Server::new(host, address), Some(socket)),
            bound_address,
            root,
        })
    }

    /// Returns `world` as this game's guests would get it.
    ///
    /// # Errors
    /// If it cannot be [shared](World::shared).
    pub fn share(&self, world: World) -> Result<World, Problem> {
        world.shared(self.root.as_deref())
    }

    /// Replaces the level for everyone.
    ///
    /// # Errors
    /// If the world cannot be [shared](World::shared). The old one then stays.
    pub fn reload(&self, world: World) -> Result<(), Problem> {
        let world = self.share(world)?;
        self.server.with(|server, _| server.host.reload(world));
        Ok(())
    }

    /// Tells the guests that the game is closed, and finishes the recording.
    ///
    /// # Errors
    /// If any of the recording could not be written.
    pub fn close(&mut self) -> Result<(), Problem> {
        self.server.stop();
        self.server.with(|server, _| server.host.finish_recording())
    }

    /// Returns the invite to pass to friends.
    pub fn invite(&self) -> Invite {
        self.server.with(|server, _| server.invite())
    }

    /// Returns the invite for the host's own player, whose packets need not go through the router.
    pub fn own_invite(&self) -> Invite {
        Invite {
            address: advertised_address(self.bound_address, None, Vec::new),
            ..self.invite()
        }
    }
}

fn interface_ips() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.iter().map(if_addrs::Interface::ip).collect()
}

/// Returns the `HOST:PORT` to put in the invite of a server whose socket has the address `bound`.
fn advertised_address(
    bound: SocketAddr,
    public_address: Option<&str>,
    interface_ips: impl FnOnce() -> Vec<IpAddr>,
) -> String {
    let with_port = |ip: IpAddr| SocketAddr::new(ip, bound.port()).to_string();
    if let Some(address) = public_address {
        return match address.parse() {
            Ok(ip) => with_port(ip),
            Err(_) if address.contains(':') => address.to_owned(),
            Err(_) => format!("{address}:{}", bound.port()),
        };
    }
    if !bound.ip().is_unspecified() {
        return with_port(bound.ip());
    }
    let loopback = match bound {
        SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
        SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
    };
    let local_network_ip = interface_ips()
        .into_iter()
        .find(|ip| !ip.is_loopback() && ip.is_ipv4() == bound.is_ipv4());
    with_port(local_network_ip.unwrap_or(loopback))
}

#[cfg(test)]
mod tests {
    use super::advertised_address;

    #[test]
    fn an_invite_names_an_address_that_others_can_reach() {
        let interface_ips = || {
            ["127.0.0.1", "::1", "192.168.1.20"]
                .map(|ip| ip.parse().unwrap())
                .to_vec()
        };
        let cases = [
            ("0.0.0.0:7457", None, "192.168.1.20:7457"),
            ("127.0.0.1:9", None, "127.0.0.1:9"),
            ("0.0.0.0:7457", Some("den.example"), "den.example:7457"),
            ("0.0.0.0:7457", Some("den.example:80"), "den.example:80"),
            ("[::]:7457", Some("2001:db8::1"), "[2001:db8::1]:7457"),
        ];
        for (bound, public_address, expected) in cases {
            let address = advertised_address(bound.parse().unwrap(), public_address, interface_ips);
            assert_eq!(address, expected);
        }
    }
}
