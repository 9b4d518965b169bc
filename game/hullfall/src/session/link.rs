//! The window's connection to a game. Solo or online, the window talks only to a client.

use std::time::Duration;

use anydown::formats::{Problem, Script};
use hullfall_net::{
    Client, Controls, Guest, Hosting, Invite, NodeThread, SeatKey, Solo, StartError, World,
};

use crate::base::exit;

/// The most ticks of a script that are played, which is nearly five hours.
const MAX_SCRIPT_TICKS: usize = 1 << 20;

pub(crate) enum Link {
    /// A host and its one client, with no socket.
    Solo(NodeThread<Solo>),
    Online {
        guest: NodeThread<Guest>,
        /// The server, if it runs in this process.
        hosting: Option<Hosting>,
    },
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Self::Online {
            hosting: Some(hosting),
            ..
        } = self
            && let Err(problem) = hosting.close()
        {
            exit::fail(problem);
        }
    }
}

/// Returns a script's input for each tick.
pub(super) fn script_controls(script: &Script) -> impl Iterator<Item = Controls> {
    script.inputs().take(MAX_SCRIPT_TICKS).map(Controls::from)
}

/// Prints the command with which friends join this game.
pub(crate) fn print_invite(hosting: &Hosting) {
    exit::eprint(format!(
        "Your friends join with: hullfall join {}",
        hosting.invite()
    ));
}

impl Link {
    pub(crate) fn solo(world: World, name: &str, script: Option<&Script>) -> Self {
        let mut solo = Solo::new(world.clone(), name);
        if let Some(script) = script {
            solo.host.set_start_state(
                script.controller,
                script.start(world.level()),
                script.settings,
            );
            solo.client.play_script(script_controls(script));
        }
        Self::Solo(NodeThread::solo(solo))
    }

    /// Joins the server that this process has started.
    pub(super) fn host(hosting: Hosting, world: World, name: &str) -> Result<Self, StartError> {
        let world = hosting.share(world)?;
        // The game ends with this process, so the host's own key need not be stored.
        let key = SeatKey::random();
        let guest = NodeThread::join(&hosting.own_invite(), name, key, |guest| {
            guest.client.cache_world(world)
        })?;
        Ok(Self::Online {
            guest,
            hosting: Some(hosting),
        })
    }

    pub(super) fn join(invite: &Invite, name: &str, key: SeatKey) -> Result<Self, StartError> {
        let guest = NodeThread::join(invite, name, key, |_| {})?;
        Ok(Self::Online {
            guest,
            hosting: None,
        })
    }

    /// Locks the client, and calls `action` with it and with the link's current time.
    pub(crate) fn with<T>(&self, action: impl FnOnce(&mut Client, Duration) -> T) -> T {
        match self {
            Self::Solo(solo) => solo.with(|solo, now| action(&mut solo.client, now)),
            Self::Online { guest, .. } => guest.with(|guest, now| action(&mut guest.client, now)),
        }
    }

    pub(crate) fn is_online(&self) -> bool {
        matches!(self, Self::Online { .. })
    }

    /// Returns the server, if this player is hosting an online game.
    pub(crate) fn hosting(&self) -> Option<&Hosting> {
        match self {
            Self::Solo(_) => None,
            Self::Online { hosting, .. } => hosting.as_ref(),
        }
    }

    /// Returns the invite's text, if this player is hosting an online game.
    pub(crate) fn invite(&self) -> Option<String> {
        self.hosting().map(|hosting| hosting.invite().to_string())
    }

    /// Lets a solo game run until the link's time is `limit`. An online game cannot be stopped.
    pub(crate) fn run_until(&self, limit: Duration) {
        if let Self::Solo(solo) = self {
            solo.run_until(limit);
        }
    }

    pub(crate) fn rejoin(&self) {
        if let Self::Online { guest, .. } = self {
            guest.with(|guest, _| guest.rejoin());
        }
    }

    /// Replaces the level, if this machine is the host.
    ///
    /// A level that cannot be sent to guests is refused, and the old one stays.
    pub(crate) fn reload(&self, world: World) -> Result<(), Problem> {
        match self {
            Self::Solo(solo) => solo.with(|solo, _| {
                solo.client.cache_world(world.clone());
                solo.host.reload(world);
            }),
            Self::Online {
                guest,
                hosting: Some(hosting),
            } => {
                let world = hosting.share(world)?;
                guest.with(|guest, _| guest.client.cache_world(world.clone()));
                hosting.reload(world)?;
            }
            Self::Online { hosting: None, .. } => {}
        }
        Ok(())
    }
}
