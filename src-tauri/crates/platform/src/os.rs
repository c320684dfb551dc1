//! The operating system as a value, for callers that select data by system.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OperatingSystem {
    Linux,
    MacOs,
    Windows,
    Other,
}

impl OperatingSystem {
    /// The system that this program was compiled for.
    pub const CURRENT: Self = cfg_select! {
        target_os = "linux" => Self::Linux,
        target_os = "macos" => Self::MacOs,
        windows => Self::Windows,
        _ => Self::Other,
    };
}

#[cfg(test)]
mod tests {
    use super::OperatingSystem;

    #[test]
    fn the_current_system_agrees_with_std() {
        let expected = match std::env::consts::OS {
            "linux" => OperatingSystem::Linux,
            "macos" => OperatingSystem::MacOs,
            "windows" => OperatingSystem::Windows,
            _ => OperatingSystem::Other,
        };
        assert_eq!(OperatingSystem::CURRENT, expected);
    }
}
