//! Small records that are stored as JSON in the `state` table.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::connection::sql;
use crate::encoding::{decode_json, encode_json};
use crate::{Connection, Result};

/// A value with its own row. Its field names are part of the library format.
pub trait StateRecord: Serialize + DeserializeOwned + Default {
    const NAME: &str;
}

/// Returns the default value if there is no row, or if its value cannot be decoded.
pub fn get_state<T: StateRecord>(db: &mut Connection) -> Result<T> {
    let json =
        db.fetch_optional_scalar::<String>(sql!("SELECT value FROM state WHERE name = ?1", T::NAME))?;
    Ok(json.and_then(|json| decode_json(json).ok()).unwrap_or_default())
}

pub fn set_state<T: StateRecord>(db: &mut Connection, record: &T) -> Result<()> {
    db.execute(sql!("INSERT INTO state (name, value) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2", T::NAME, encode_json(record))).map(drop)
}
