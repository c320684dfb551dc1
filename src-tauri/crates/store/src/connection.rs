//! A blocking interface to one sqlx connection. SQL is always a literal, and values are always bound.

use std::path::Path;
use std::time::Duration;

use futures_lite::future::block_on;
use futures_lite::stream;
use serde::de::DeserializeOwned;
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteArguments, SqliteConnectOptions, SqliteRow, SqliteSynchronous};
use sqlx::{Arguments, AssertSqlSafe, ConnectOptions, Encode, FromRow, Sqlite, SqliteConnection, Type};

use crate::Result;
use crate::encoding::decode_json;

const BUSY_TIMEOUT: Duration = Duration::from_secs(120);
/// The row counts for which [`Connection::fetch_with_rows`] prepares a statement.
const ROW_BATCH_SIZES: [usize; 3] = [128, 8, 1];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    ReadWrite,
    ReadOnly,
    /// For a database on read-only storage, where SQLite cannot create the log's index.
    Immutable,
}

pub(crate) struct Statement {
    pub text: &'static str,
    pub arguments: Result<SqliteArguments, BoxDynError>,
}

/// Builds a [`Statement`] from one or more SQL statements and the values of `?1`, `?2` and so on.
macro_rules! sql {
    ($text:expr $(, $value:expr)* $(,)?) => {
        $crate::connection::Statement {
            text: $text,
            arguments: Ok(sqlx::sqlite::SqliteArguments::default())$(.and_then(|mut arguments| {
                sqlx::Arguments::add(&mut arguments, $value).map(|()| arguments)
            }))*,
        }
    };
}
pub(crate) use sql;

pub(crate) trait Row: for<'r> FromRow<'r, SqliteRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + Send + Unpin> Row for T {}

/// A tuple that is bound as one row of a `VALUES` list.
pub(crate) trait BindRow<'q> {
    const COLUMN_COUNT: usize;

    fn bind(self, arguments: &mut SqliteArguments) -> Result<(), BoxDynError>;
}

macro_rules! implement_bind_row {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<'q, $first: Encode<'q, Sqlite> + Type<Sqlite>, $($rest: Encode<'q, Sqlite> + Type<Sqlite>),*>
            BindRow<'q> for ($first, $($rest,)*)
        {
            const COLUMN_COUNT: usize = [stringify!($first), $(stringify!($rest)),*].len();

            #[expect(non_snake_case)]
            fn bind(self, arguments: &mut SqliteArguments) -> Result<(), BoxDynError> {
                let ($first, $($rest,)*) = self;
                Arguments::add(arguments, $first)?;
                $(Arguments::add(arguments, $rest)?;)*
                Ok(())
            }
        }
        implement_bind_row!($($rest)*);
    };
}
implement_bind_row!(A B C D E F G H I J K L M N);

/// The handle that repository functions take. Only this crate can run SQL on it.
pub struct Connection(pub(crate) SqliteConnection);

impl Connection {
    pub(crate) fn open(file: &Path, access: Access) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(file)
            .create_if_missing(access == Access::ReadWrite)
            .read_only(access != Access::ReadWrite)
            .immutable(access == Access::Immutable)
            // A decision survives a power cut. Indexing commits too seldom for this to matter.
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(BUSY_TIMEOUT)
            .pragma("cache_size", "-16000")
            .pragma("journal_size_limit", "16000000")
            .pragma("cell_size_check", "ON")
            .statement_cache_capacity(256)
            .row_buffer_size(1024)
            .disable_statement_logging();
        // Sorting and VACUUM spill documents' text, which must not leave the library's directory.
        let options = match file.parent().filter(|_| access == Access::ReadWrite) {
            Some(directory) => options.pragma(
                "temp_store_directory",
                format!("'{}'", directory.to_string_lossy().replace('\'', "''")),
            ),
            None => options.pragma("temp_store", "MEMORY"),
        };
        Ok(Self(block_on(options.connect())?))
    }

    pub(crate) fn close(self) {
        // Committed transactions are in the log, so a failed checkpoint loses nothing.
        block_on(sqlx::Connection::close(self.0)).ok();
    }

    /// Returns the number of changed rows.
    pub(crate) fn execute(&mut self, statement: Statement) -> Result<u64> {
        let query = sqlx::query_with(statement.text, statement.arguments.map_err(sqlx::Error::Encode)?);
        Ok(block_on(query.execute(&mut self.0))?.rows_affected())
    }

    /// Streams the rows, whose columns `visit` can borrow.
    pub(crate) fn for_each_raw_row(
        &mut self,
        statement: Statement,
        mut visit: impl FnMut(&SqliteRow) -> Result<()>,
    ) -> Result<()> {
        let query = sqlx::query_with(statement.text, statement.arguments.map_err(sqlx::Error::Encode)?);
        stream::block_on(query.fetch(&mut self.0)).try_for_each(|row| visit(&row?))
    }

    pub(crate) fn for_each_row<T: Row>(
        &mut self,
        statement: Statement,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.for_each_raw_row(statement, |row| visit(T::from_row(row)?))
    }

    pub(crate) fn fetch_all<T: Row>(&mut self, statement: Statement) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.for_each_row(statement, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    pub(crate) fn fetch_optional<T: Row>(&mut self, statement: Statement) -> Result<Option<T>> {
        Ok(self.fetch_all(statement)?.pop())
    }

    pub(crate) fn fetch_one<T: Row>(&mut self, statement: Statement) -> Result<T> {
        Ok(self.fetch_optional(statement)?.ok_or(sqlx::Error::RowNotFound)?)
    }

    pub(crate) fn fetch_scalar<T>(&mut self, statement: Statement) -> Result<T>
    where
        (T,): Row,
    {
        self.fetch_one(statement).map(|(value,)| value)
    }

    pub(crate) fn fetch_optional_scalar<T>(&mut self, statement: Statement) -> Result<Option<T>>
    where
        (T,): Row,
    {
        Ok(self.fetch_optional(statement)?.map(|(value,)| value))
    }

    /// Fetches the rows that `statement` aggregates with `json_group_array`. sqlx passes each row between
    /// threads, so for many small rows this is several times faster than [`Self::fetch_all`].
    pub(crate) fn fetch_json_rows<T: DeserializeOwned>(&mut self, statement: Statement) -> Result<Vec<T>> {
        decode_json(self.fetch_scalar::<Vec<u8>>(statement)?)
    }

    /// Runs `template` with `$ROWS` replaced by a `VALUES` list of `rows`, in batches, and returns the
    /// result rows of all batches.
    pub(crate) fn fetch_with_rows<'q, R: BindRow<'q>, T: Row>(
        &mut self,
        template: &'static str,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<Vec<T>> {
        let mut rows = rows.into_iter().collect::<Vec<_>>().into_iter();
        let placeholders = format!("({})", vec!["?"; R::COLUMN_COUNT].join(","));
        let mut results = Vec::new();
        while let Some(size) = ROW_BATCH_SIZES.into_iter().find(|&size| size <= rows.len()) {
            let mut arguments = SqliteArguments::default();
            for row in rows.by_ref().take(size) {
                row.bind(&mut arguments).map_err(sqlx::Error::Encode)?;
            }
            let text = template.replace("$ROWS", &format!("VALUES {}", vec![&*placeholders; size].join(",")));
            results.extend(block_on(
                sqlx::query_as_with(AssertSqlSafe(text), arguments).fetch_all(&mut self.0),
            )?);
        }
        Ok(results)
    }

    /// Like [`Self::fetch_with_rows`], for a statement without a result.
    pub(crate) fn execute_with_rows<'q, R: BindRow<'q>>(
        &mut self,
        template: &'static str,
        rows: impl IntoIterator<Item = R>,
    ) -> Result<()> {
        self.fetch_with_rows::<R, ()>(template, rows).map(drop)
    }
}
