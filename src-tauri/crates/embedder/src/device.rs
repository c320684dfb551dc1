//! The device on which inference runs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// A hardware GPU if it is measurably faster than the CPU; otherwise the CPU.
    #[default]
    Auto,
    Cpu,
    Gpu,
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        })
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut devices = [Self::Auto, Self::Cpu, Self::Gpu].into_iter();
        devices
            .find(|device| name.eq_ignore_ascii_case(&device.to_string()))
            .ok_or_else(|| Error::UnknownDevice(name.to_owned()))
    }
}
