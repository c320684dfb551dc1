//! The header of an electronic invoice in either syntax of EN 16931: CII (Factur-X, ZUGFeRD 1 and 2,
//! XRechnung) or UBL (XRechnung, Peppol).

use super::xml::{Node, visit_nodes};
use crate::EmbeddedInvoice;
use crate::dates::parse_date;

const ROOT_ELEMENTS: [&str; 4] = ["CrossIndustryInvoice", "CrossIndustryDocument", "Invoice", "CreditNote"];

/// Returns `None` if `source` is malformed or is not an invoice.
pub fn parse_invoice(source: &str) -> Option<EmbeddedInvoice> {
    let (mut invoice, mut path, mut text) = (EmbeddedInvoice::default(), Vec::new(), String::new());
    visit_nodes(source, |node| match node {
        Node::Open(name, _) => {
            path.push(name.to_owned());
            text.clear();
        }
        Node::Text(fragment) => text.push_str(fragment),
        Node::Close(_) => {
            if !text.trim().is_empty() && path.first().is_some_and(|root| ROOT_ELEMENTS.contains(&&**root)) {
                let names: Vec<&str> = path.iter().map(String::as_str).collect();
                set_field(&mut invoice, &names, &text);
            }
            path.pop();
            text.clear();
        }
    })
    .ok()?;
    (invoice != EmbeddedInvoice::default()).then_some(invoice)
}

/// Sets the field that the element at `path` holds. The first value is kept, except that the last due date
/// is: earlier ones are deadlines for a discount.
fn set_field(invoice: &mut EmbeddedInvoice, path: &[&str], text: &str) {
    let value = Some(text.split_whitespace().collect::<Vec<_>>().join(" "));
    let (field, value) = match path {
        [.., "SellerTradeParty", "Name"]
        | [_, "AccountingSupplierParty", _, "PartyName", "Name"]
        | [_, "AccountingSupplierParty", _, "PartyLegalEntity", "RegistrationName"] => {
            (&mut invoice.seller, value)
        }
        [.., "BuyerTradeParty", "Name"]
        | [_, "AccountingCustomerParty", _, "PartyName", "Name"]
        | [_, "AccountingCustomerParty", _, "PartyLegalEntity", "RegistrationName"] => {
            (&mut invoice.buyer, value)
        }
        [_, "ExchangedDocument" | "HeaderExchangedDocument", "IssueDateTime", ..] | [_, "IssueDate"] => {
            (&mut invoice.issue_date, parse_date(text))
        }
        [.., "DueDateDateTime", _] | [.., "DueDateDateTime" | "PaymentDueDate"] | [_, "DueDate"] => {
            invoice.due_date = invoice.due_date.take().max(parse_date(text));
            return;
        }
        [.., "GrandTotalAmount"] | [_, "LegalMonetaryTotal", "TaxInclusiveAmount"] => {
            (&mut invoice.total, value)
        }
        [.., "InvoiceCurrencyCode"] | [_, "DocumentCurrencyCode"] => (&mut invoice.currency, value),
        _ => return,
    };
    *field = field.take().or(value);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_expected_invoice() -> EmbeddedInvoice {
        EmbeddedInvoice {
            seller: Some("Holz & Leim OHG".into()),
            buyer: Some("Ida Brandl".into()),
            issue_date: Some("2024-02-29".into()),
            due_date: Some("2024-03-30".into()),
            total: Some("119.00".into()),
            currency: Some("EUR".into()),
        }
    }

    #[test]
    fn parses_cii_and_ignores_contacts_and_discount_deadlines() {
        let source = r#"<r:CrossIndustryInvoice>
            <r:ExchangedDocument><a:IssueDateTime><u:DateTimeString format="102">20240229</u:DateTimeString>
            </a:IssueDateTime></r:ExchangedDocument>
            <a:SellerTradeParty><a:DefinedTradeContact><a:Name>Sales</a:Name></a:DefinedTradeContact>
            <a:Name>Holz &amp; Leim OHG</a:Name></a:SellerTradeParty>
            <a:BuyerTradeParty><a:Name>Ida Brandl</a:Name></a:BuyerTradeParty>
            <a:InvoiceCurrencyCode>EUR</a:InvoiceCurrencyCode>
            <a:DueDateDateTime><u:DateTimeString>20240307</u:DateTimeString></a:DueDateDateTime>
            <a:DueDateDateTime><u:DateTimeString>20240330</u:DateTimeString></a:DueDateDateTime>
            <a:GrandTotalAmount>119.00</a:GrandTotalAmount></r:CrossIndustryInvoice>"#;
        assert_eq!(parse_invoice(source), Some(make_expected_invoice()));
    }

    #[test]
    fn parses_ubl_and_ignores_referenced_invoices() {
        let source = "<Invoice><BillingReference><IssueDate>2023-01-01</IssueDate></BillingReference>
            <IssueDate>2024-02-29</IssueDate><DueDate>2024-03-30</DueDate>
            <DocumentCurrencyCode>EUR</DocumentCurrencyCode>
            <AccountingSupplierParty><Party><PartyName><Name>Holz &amp; Leim OHG</Name></PartyName></Party>
            </AccountingSupplierParty><AccountingCustomerParty><Party><PartyLegalEntity>
            <RegistrationName>Ida Brandl</RegistrationName></PartyLegalEntity></Party></AccountingCustomerParty>
            <LegalMonetaryTotal><TaxInclusiveAmount>119.00</TaxInclusiveAmount></LegalMonetaryTotal></Invoice>";
        assert_eq!(parse_invoice(source), Some(make_expected_invoice()));
    }

    #[test]
    fn rejects_other_and_truncated_xml() {
        assert_eq!(parse_invoice("<Order><IssueDate>2024-02-29</IssueDate></Order>"), None);
        assert_eq!(parse_invoice("<Invoice><IssueDate>2024-02-29</IssueDate>"), None);
    }
}
