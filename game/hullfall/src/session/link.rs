//! The window's way to a game. Alone or online, it talks only to a client.

use std::time::Duration;

use anydown::formats::{Problem, Script};
use hullfall_net::{
    Client, Controls, Guest, Hosting, Invite, Running, SeatKey, Solo, StartError, World,
};

/// Ticks of a script that are played: nearly five hours.
const MAX_SCRIPTED: usize = 1 << 20;

pub(crate) enum Link {
    Solo(Running<Solo>),
    /// With the server, if it is this machine's.
    Online(Running<Guest>, Option<Hosting>),
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Self::Online(_, Some(hosting)) = self
            && let Err(problem) = hosting.close()
        {
            crate::exit::fail(problem);
        }
    }
}

pub(crate) fn controls_of(script: &Script) -> impl Iterator<Item = Controls> {
    script.inputs().take(MAX_SCRIPTED).map(Controls::from)
}

impl Link {
    pub(crate) fn solo(world: World, name: &str, script: Option<&Script>) -> Self {
        let mut solo = Solo::new(world.clone(), name);
        if let Some(script) = script {
            solo.host.open_with(
                script.controller,
                script.start(world.level()),
                script.settings,
            );
            solo.client.follow_script(controls_of(script));
        }
        Self::Solo(Running::solo(solo))
    }

    pub(crate) fn host(hosting: Hosting, world: World, name: &str) -> Result<Self, StartError> {
        let world = hosting.share(world)?;
        // The game ends with this process, so the host's own key need not outlive it.
        let key = SeatKey::random();
        let guest = Running::join(&hosting.own_invite(), name, key, |guest| {
            guest.client.offer(world)
        })?;
        Ok(Self::Online(guest, Some(hosting)))
    }

    pub(crate) fn join(invite: &Invite, name: &str, key: SeatKey) -> Result<Self, StartError> {
        Ok(Self::Online(
            Running::join(invite, name, key, |_| {})?,
            None,
        ))
    }

    /// Gives `act` the client and its time.
    pub(crate) fn with<T>(&self, act: impl FnOnce(&mut Client, Duration) -> T) -> T {
        match self {
            Self::Solo(solo) => solo.with(|solo, now| act(&mut solo.client, now)),
            Self::Online(guest, _) => guest.with(|guest, now| act(&mut guest.client, now)),
        }
    }

    pub(crate) fn is_online(&self) -> bool {
        matches!(self, Self::Online(..))
    }

    pub(crate) fn hosting(&self) -> Option<&Hosting> {
        let Self::Online(_, hosting) = self else {
            return None;
        };
        hosting.as_ref()
    }

    /// Lets time run until it reads `limit`. Only a game alone can be stopped.
    pub(crate) fn run_until(&self, limit: Duration) {
        if let Self::Solo(solo) = self {
            solo.run_until(limit);
        }
    }

    pub(crate) fn rejoin(&self) {
        if let Self::Online(guest, _) = self {
            guest.with(|guest, _| guest.rejoin());
        }
    }

    /// Replaces the level, if this machine is the host. One that cannot go to guests is refused, and the old one stays.
    pub(crate) fn reload(&self, world: World) -> Result<(), Problem> {
        match self {
            Self::Solo(solo) => solo.with(|solo, _| {
                solo.client.offer(world.clone());
                solo.host.reload(world);
            }),
            Self::Online(guest, Some(hosting)) => {
                let world = hosting.share(world)?;
                guest.with(|guest, _| guest.client.offer(world.clone()));
                hosting.reload(world)?;
            }
            Self::Online(_, None) => {}
        }
        Ok(())
    }
}
