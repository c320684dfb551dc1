//! The fields of invoices, letters, contracts and the like. Each candidate is scored by its label, position
//! and form, and a field stays empty if no candidate reaches its minimum score.

mod amount_label;
mod boilerplate;
mod currency;
mod date_label;
mod dates;
mod issuer;
mod names;
mod recipient;
mod subject;
mod total;

pub use boilerplate::{apply_block_kinds, classify_blocks, split_salutation};
use jiff::civil::Date;
use language::Language;
use reader::EmbeddedInvoice;

use crate::DocumentType::{
    self, Certificate, Contract, Form, Invoice, Letter, Manual, Payslip, Policy, Receipt, Ticket,
};
use crate::classification::Classification;
use crate::date_order::DateResolver;
use crate::sheet::Sheet;
use crate::values::amount::format_cents;
use crate::values::date::DateValue;
use crate::{DateSource, Metadata, make_issuer_key};

pub fn extract_fields(
    sheet: &Sheet,
    classification: Classification,
    document_type: DocumentType,
    language: Language,
    metadata: &mut Metadata,
) {
    let labelled_names = names::find_labelled_names(sheet);
    let recipient = recipient::find_recipient(sheet, &labelled_names)
        .filter(|_| !matches!(document_type, Form | Manual))
        .filter(|recipient| {
            // The only address on a receipt is the shop's.
            document_type != Receipt
                || labelled_names.iter().any(|labelled| labelled.name.ends_with(recipient.name))
                || recipient.cell_indexes.iter().all(|&index| sheet.cells[index].row > 3)
        });
    metadata.issuer = issuer::find_issuer(sheet, classification, &labelled_names, recipient.as_ref());
    if document_type == Manual {
        return;
    }
    metadata.recipient = recipient.as_ref().map(|recipient| recipient::join_names(sheet, recipient));
    let party_keys: Vec<String> =
        metadata.issuer.iter().chain(&metadata.recipient).map(|name| make_issuer_key(name)).collect();
    let address_indexes = recipient.map_or_default(|recipient| recipient.cell_indexes);
    metadata.title = subject::find_subject(sheet, classification, &party_keys, &address_indexes);

    let resolver = DateResolver::new(sheet, language);
    let date = find_date(sheet, document_type).and_then(|value| resolver.resolve_date(value));
    metadata.offer_date(date.as_ref().map(Date::to_string), DateSource::Content);
    if matches!(document_type, Invoice | Letter) {
        metadata.due_date = dates::find_due_date(sheet, &resolver, date)
            .filter(|_| document_type == Invoice || sheet.cells.iter().any(|cell| !cell.amounts().is_empty()))
            .as_ref()
            .map(Date::to_string);
    }
    if matches!(document_type, Invoice | Receipt | Payslip | Policy | Ticket)
        && let Some(total) = total::find_total(sheet, document_type)
    {
        metadata.amount = Some(format_cents(total.cents));
        metadata.currency = currency::find_currency(sheet, total).map(String::from);
    }
    if let Some(invoice) = &sheet.document.details.invoice {
        apply_embedded_invoice(invoice, metadata);
    }
}

fn find_date(sheet: &Sheet, document_type: DocumentType) -> Option<DateValue> {
    let effective_date = (document_type == Contract).then(|| dates::find_effective_date(sheet)).flatten();
    let find_signing_date = || {
        matches!(document_type, Contract | Certificate | Policy)
            .then(|| dates::find_signing_date(sheet))
            .flatten()
    };
    effective_date
        .or_else(|| dates::find_issue_date(sheet, document_type))
        .or_else(find_signing_date)
        .or_else(|| {
            (document_type == Contract).then(|| dates::find_signature_date(&sheet.document.text)).flatten()
        })
}

/// Replaces each field that `invoice` has a valid value for.
fn apply_embedded_invoice(invoice: &EmbeddedInvoice, metadata: &mut Metadata) {
    let total =
        invoice.total.as_ref().and_then(|total| total.parse::<f64>().ok()).filter(|total| total.abs() < 1e12);
    let is_valid_date = |date: &String| date.parse::<Date>().is_ok();
    let fields = [
        (&mut metadata.issuer, invoice.seller.clone()),
        (&mut metadata.recipient, invoice.buyer.clone()),
        (&mut metadata.date, invoice.issue_date.clone().filter(is_valid_date)),
        (&mut metadata.due_date, invoice.due_date.clone().filter(is_valid_date)),
        (&mut metadata.amount, total.map(|total| format_cents((total * 100.0).round() as i64))),
        (
            &mut metadata.currency,
            invoice
                .currency
                .clone()
                .filter(|code| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase())),
        ),
    ];
    for (field, value) in fields {
        *field = value.or(field.take());
    }
    metadata.date_source = metadata.date.as_ref().map(|_| DateSource::Content);
}
