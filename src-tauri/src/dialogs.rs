//! The commands that need a path. It comes from a native file dialog, or from the library by document id.

use std::path::{Path, PathBuf};

use library::api::{DocumentId, ExportFormat, Keyphrase, ListFormat, Settings};
use tauri::{Manager, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::error::{Error, Result};
use crate::state::AppState;

fn convert_dialog_path(dialog_path: FilePath) -> Result<PathBuf> {
    dialog_path.into_path().map_err(|source| Error::InvalidDialogPath(Box::new(source)))
}

/// Runs `action` on `selection` and returns that path for display, or `None` if the dialog was cancelled.
fn with_chosen_path<T, E: Into<Error>>(
    selection: Option<FilePath>,
    action: impl FnOnce(&Path) -> Result<T, E>,
) -> Result<Option<String>> {
    let Some(path) = selection.map(convert_dialog_path).transpose()? else { return Ok(None) };
    action(&path).map_err(Into::<Error>::into)?;
    Ok(Some(path.display().to_string()))
}

impl AppState {
    fn create_dialog(&self, title: &str) -> FileDialogBuilder<Wry> {
        let mut dialog = self.app.dialog().file().set_title(title);
        // GTK would start in "Recent", where no directory can be selected, even by typing its path.
        if let Ok(directory) = self.app.path().document_dir().or_else(|_| self.app.path().home_dir()) {
            dialog = dialog.set_directory(directory);
        }
        match crate::get_main_window(&self.app) {
            Ok(window) => dialog.set_parent(&window),
            Err(_) => dialog,
        }
    }

    /// Opens a directory dialog named `title`, and runs `action` on the selected directory.
    pub fn with_chosen_directory<T>(
        &self,
        title: &str,
        action: impl FnOnce(&Path) -> library::Result<T>,
    ) -> Result<Option<String>> {
        with_chosen_path(self.create_dialog(title).blocking_pick_folder(), action)
    }

    /// Opens a file dialog, and treats the selected files as dropped.
    pub fn choose_files(&self) {
        let selection = self.create_dialog("Choose files").blocking_pick_files();
        self.add_dropped_paths(selection.into_iter().flatten().filter_map(|path| path.into_path().ok()));
    }

    /// Stores `settings`. Fails unless `settings.model` is a known model or the current one, because only
    /// [`Self::choose_model`] may set a model directory.
    pub fn set_settings(&self, settings: &Settings) -> Result<()> {
        let library = self.get_library()?;
        let is_known = library::list_known_models().iter().any(|model| model.name == settings.model);
        if !is_known && settings.model != library.get_settings()?.model {
            return Err(Error::UnknownModel(settings.model.clone()));
        }
        Ok(library.set_settings(settings)?)
    }

    pub fn choose_model(&self) -> Result<Option<String>> {
        let library = self.get_library()?;
        self.with_chosen_directory("Choose a model's folder", |model_directory| {
            let model = model_directory.display().to_string();
            library.set_settings(&Settings { model, ..library.get_settings()? })
        })
    }

    /// Opens a save dialog that proposes `file_name`, and exports `format` to the selected path.
    pub fn export_file(&self, title: &str, file_name: &str, format: ExportFormat) -> Result<Option<String>> {
        let library = self.get_library()?;
        let selection = self.create_dialog(title).set_file_name(file_name).blocking_save_file();
        with_chosen_path(selection, |path| library.export_to_file(path, format.into(), false))
    }

    /// Imports the file that the user selects, and returns a summary of the import.
    pub fn import_decisions(&self) -> Result<Option<String>> {
        let library = self.get_library()?;
        let dialog = self.create_dialog("Import decisions").add_filter("Catchword decisions", &["json"]);
        let selection = dialog.blocking_pick_file().map(convert_dialog_path).transpose()?;
        Ok(selection.map(|path| library.import(&path)).transpose()?)
    }

    pub fn save_keyphrases(&self, keyphrases: &[Keyphrase], format: ListFormat) -> Result<Option<String>> {
        let file_name = match format {
            ListFormat::Text => "keyphrases.txt",
            ListFormat::Csv => "keyphrases.csv",
            ListFormat::Json => "keyphrases.json",
        };
        let selection =
            self.create_dialog("Save the keyphrases").set_file_name(file_name).blocking_save_file();
        with_chosen_path(selection, |path| {
            std::fs::write(path, library::format_keyphrases(keyphrases, format))
                .map_err(|source| Error::WriteFile { path: path.to_owned(), source })
        })
    }

    /// Opens the file of document `id` in its default program.
    pub fn open_document(&self, id: DocumentId) -> Result<()> {
        let path = self.get_existing_path(id)?;
        let result = tauri_plugin_opener::open_path(&path, None::<&str>);
        result.map_err(|source| Error::OpenFile { path, source: Box::new(source) })
    }

    /// Shows the file of document `id` in the file manager.
    pub fn reveal_document(&self, id: DocumentId) -> Result<()> {
        let path = self.get_existing_path(id)?;
        // Some Linux file managers cannot select a file, so fall back to opening its directory.
        let result = tauri_plugin_opener::reveal_item_in_dir(&path)
            .or_else(|_| tauri_plugin_opener::open_path(path.parent().unwrap_or(&path), None::<&str>));
        result.map_err(|source| Error::RevealFile { path, source: Box::new(source) })
    }

    fn get_existing_path(&self, id: DocumentId) -> Result<PathBuf> {
        let path = self.get_library()?.get_path(id)?;
        if !path.exists() {
            return Err(Error::MissingFile(path));
        }
        Ok(path)
    }
}
