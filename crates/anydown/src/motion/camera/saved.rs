//! The stored form of a [`CameraRig`]: a format version, the settings and the whole state.

use serde::{Deserialize, Serialize};

use super::{CameraRig, CameraSettings, State};

/// The format version that is written.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRig {
    format: u32,
    settings: CameraSettings,
    state: State,
}

impl From<CameraRig> for SavedRig {
    fn from(rig: CameraRig) -> Self {
        Self {
            format: FORMAT,
            settings: rig.settings,
            state: rig.state,
        }
    }
}

impl TryFrom<SavedRig> for CameraRig {
    type Error = String;

    fn try_from(saved: SavedRig) -> Result<Self, String> {
        if saved.format != FORMAT {
            let format = saved.format;
            return Err(format!(
                "the camera is in format {format}, and only {FORMAT} can be read"
            ));
        }
        saved.settings.check().map_err(|error| error.to_string())?;
        if !saved.state.is_valid() {
            return Err("the camera's saved view is not a valid pose".to_owned());
        }
        Ok(Self {
            settings: saved.settings,
            state: saved.state,
        })
    }
}
