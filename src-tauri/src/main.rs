//! The desktop shell: a Tauri window over the library. `commands` lists the IPC commands.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod commands;
mod dialogs;
mod drops;
mod error;
mod state;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use library::Config;
use tauri::plugin::TauriPlugin;
use tauri::window::Color;
use tauri::{AppHandle, Manager, RunEvent, Theme, WebviewWindow, WindowEvent, Wry};
use tauri_plugin_window_state::StateFlags;

use state::AppState;

const USAGE: &str = "usage: catchword-app [FILE...]

Opens the window, and the files as if they were dropped on it. CATCHWORD_LIBRARY chooses the library.
For the command line, see `catchword --help`.";

fn main() -> tauri::Result<()> {
    #[cfg(feature = "standalone")]
    assets::native::register_embedded_libraries(include!(concat!(env!("OUT_DIR"), "/libraries.rs")));
    library::serve_if_worker();
    if std::env::args_os().skip(1).any(|argument| argument.as_encoded_bytes().starts_with(b"-")) {
        println!("{USAGE}");
        return Ok(());
    }
    // SAFETY: no other thread has started yet.
    unsafe { platform::webview::disable_compositing_without_gpu() };
    library::init_logging(&Config::default(), 0);
    let context = tauri::generate_context!();
    let persisted_flags = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    let app = tauri::Builder::default()
        .plugin(create_single_instance_plugin(&context.config().identifier))
        .plugin(create_navigation_guard_plugin())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(persisted_flags).build())
        .invoke_handler(tauri::generate_handler![bridge::run_command])
        // The window stays hidden until it has its saved size and position.
        .setup(|app| Ok(show_main_window(app.handle())?))
        .build(context)?;

    app.manage(AppState::new(app.handle().clone()));
    app.state::<AppState>().add_dropped_paths(std::env::args_os().skip(1).map(PathBuf::from));
    // Open the library while the web view starts. If that fails, the page's first command reports the error.
    let handle = app.handle().clone();
    std::thread::spawn(move || handle.state::<AppState>().get_library()?.get_status());

    app.run(|app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::DragDrop(drag_event), .. } => {
            app.state::<AppState>().handle_drag_event(drag_event)
        }
        RunEvent::Exit => {
            // Release the single-instance lock first, so that a launch during a slow shutdown succeeds.
            tauri_plugin_single_instance::destroy(app);
            app.state::<AppState>().shut_down();
        }
        _ => {}
    });
    Ok(())
}

fn get_main_window(app: &AppHandle) -> tauri::Result<WebviewWindow> {
    app.get_webview_window("main").ok_or(tauri::Error::WindowNotFound)
}

fn show_main_window(app: &AppHandle) -> tauri::Result<()> {
    let window = get_main_window(app)?;
    // The web view is white until the first paint. This colour is the page's dark `--surface`.
    if window.theme()? == Theme::Dark {
        window.set_background_color(Some(Color(0x1b, 0x1c, 0x20, 0xff)))?;
    }
    window.unminimize()?;
    window.show()?;
    window.set_focus()
}

/// Makes a second launch raise the existing window and pass its arguments to it as dropped files. On Linux
/// there is one instance per library directory.
fn create_single_instance_plugin(identifier: &str) -> TauriPlugin<Wry> {
    let library_hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(Config::default().directory);
    tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("{identifier}.Library{library_hash:x}"))
        .callback(|app: &AppHandle, arguments, working_directory| {
            if let Some(state) = app.try_state::<AppState>() {
                let paths = arguments.iter().skip(1).map(|path| Path::new(&working_directory).join(path));
                state.add_dropped_paths(paths);
            }
            show_main_window(app).ok();
        })
        .build()
}

/// Blocks navigation away from the page, as by a dropped link. The content security policy does not.
fn create_navigation_guard_plugin() -> TauriPlugin<Wry> {
    tauri::plugin::Builder::new("no-navigation")
        .on_navigation(|_, url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()
}
