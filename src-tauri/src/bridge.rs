//! Dispatches the page's IPC calls to Rust, and generates their TypeScript signatures.

use library::api::Failure;
use tauri::ipc::Response;
use tauri::{AppHandle, Manager};

use crate::commands::Command;
use crate::error::Error;
use crate::state::AppState;

/// The only Tauri command. Runs `command` on a thread of its own, so that it blocks neither the event loop
/// nor other commands. An error or a panic reaches the page as a [`Failure`].
#[tauri::command]
pub async fn run_command(app: AppHandle, command: Command) -> Result<Response, Failure> {
    let task = tauri::async_runtime::spawn_blocking(move || command.run(&app.state::<AppState>()));
    let response = task.await.unwrap_or_else(|source| Err(Error::CommandPanicked(source)));
    response.map(Response::new).map_err(|error| Failure::from(&error))
}

/// Expands a table of `name(arguments) -> Response = body;` into the enum `Command`.
macro_rules! define_commands {
    ($state:ident, $library:ident: $($name:ident($($argument:ident: $type:ty),*) -> $response:ty = $body:expr;)*) => {
        #[derive(serde::Deserialize)]
        #[serde(tag = "name", content = "arguments")]
        #[expect(non_camel_case_types)]
        pub enum Command { $($name { $($argument: $type),* }),* }

        impl Command {
            /// Runs the command and returns its response as JSON.
            pub fn run(self, $state: &$crate::state::AppState) -> $crate::error::Result<String> {
                let $library = || $state.get_library();
                Ok(match self {
                    $(Self::$name { $($argument),* } => serde_json::to_string::<$response>(&$body)?,)*
                })
            }

            #[cfg(test)]
            pub fn list_signatures(config: &ts_rs::Config) -> Vec<$crate::bridge::Signature> {
                use ts_rs::TS;
                vec![$($crate::bridge::Signature {
                    name: stringify!($name),
                    arguments: vec![$(format!("{}: {}", stringify!($argument), <$type>::name(config))),*],
                    response_type: <$response>::name(config),
                }),*]
            }
        }
    };
}
pub(crate) use define_commands;

/// The TypeScript signature of one command.
#[cfg(test)]
pub struct Signature {
    pub name: &'static str,
    /// Each argument as `name: Type`.
    pub arguments: Vec<String>,
    pub response_type: String,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::{env, fs};

    use ts_rs::{Config, TS};

    use super::{Command, Signature};
    use crate::drops::{DropKind, DroppedItem};
    use crate::state::AppEvent;

    const API_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/lib/api");
    const UPDATE_COMMAND: &str = "CATCHWORD_UPDATE_BINDINGS=1 cargo test -p catchword-app";

    fn format_signature(Signature { name, arguments, response_type }: &Signature) -> String {
        if arguments.is_empty() {
            format!("  {name}(): Promise<{response_type}>;\n")
        } else {
            format!("  {name}(args: {{ {} }}): Promise<{response_type}>;\n", arguments.join(", "))
        }
    }

    /// Returns the content of `commands.ts`.
    fn generate_bindings() -> String {
        let config = Config::new();
        let signatures: String = Command::list_signatures(&config).iter().map(format_signature).collect();
        let declarations = [AppEvent::decl(&config), DroppedItem::decl(&config), DropKind::decl(&config)]
            .map(|declaration| format!("export {declaration}\n\n"))
            .concat();
        let body = format!("{declarations}export interface Commands {{\n{signatures}}}\n");
        let library_types = fs::read_to_string(format!("{API_DIRECTORY}/types.ts")).unwrap();
        let imported_types: BTreeSet<_> = body
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| library_types.contains(&format!("export type {word} ")))
            .collect();
        let imports = Vec::from_iter(imported_types).join(", ");
        format!(
            "// Generated from src-tauri/src/commands.rs by `{UPDATE_COMMAND}`.\n\n\
             import type {{ {imports} }} from \"./types\";\n\n{body}"
        )
    }

    #[test]
    fn command_bindings_are_up_to_date() {
        let path = format!("{API_DIRECTORY}/commands.ts");
        let expected = generate_bindings();
        if env::var_os("CATCHWORD_UPDATE_BINDINGS").is_some_and(|value| value == "1") {
            fs::write(&path, &expected).unwrap();
        }
        let actual = fs::read_to_string(&path).unwrap_or_default().replace('\r', "");
        assert_eq!(actual, expected, "{path} is out of date: run `{UPDATE_COMMAND}`");
    }
}
