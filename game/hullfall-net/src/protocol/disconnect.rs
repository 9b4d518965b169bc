//! The reasons for which a connection ends.

use serde::{Deserialize, Serialize};

/// Why a client was refused, or is no longer in a game. It displays as a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message describes it")]
pub enum DisconnectReason {
    // This variant must stay first, so that any version can read it.
    #[error("The host has a different version of Hullfall. You both need the same one.")]
    VersionMismatch,
    #[error("This invite is out of date. Ask the host for the present one.")]
    OutdatedInvite,
    #[error("The game is full.")]
    GameFull,
    #[error("The host removed you from the game.")]
    Removed,
    #[error("The host has closed the game.")]
    Closed,
    #[error("The host has gone: nothing has been heard from it for ten seconds.")]
    TimedOut,
    #[error("The host does not answer. Check that it is running, and that its UDP port is open.")]
    Unreachable,
    #[error(
        "The machine at that address is not the host that made this invite. Ask for a new one."
    )]
    WrongCertificate,
    #[error("You have joined again from somewhere else.")]
    Replaced,
    #[error("The host's scene is larger than the 32 MiB that can be sent.")]
    SceneTooLarge,
    #[error("The host's scene cannot be opened here: {0}")]
    InvalidScene(String),
    #[error("The connection was closed because a message made no sense.")]
    ProtocolError,
    #[error("You left the game.")]
    Left,
    #[error(
        "The link to the host has stalled: nothing has got there and back for over ten seconds."
    )]
    Stalled,
    #[error("The connection to the host was lost.")]
    ConnectionLost,
    #[error("The host's scene uses files that it does not share.")]
    SceneNotShared,
}
