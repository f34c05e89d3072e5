/// What a value has encoded, before it is known to be an element, an attribute or text.
///
/// An encoder's containers cannot throw when they are made, so every rule is checked afterwards,
/// by ``XMLWriter``.
final class XMLDraft {
  struct Field {
    let key: any CodingKey
    let path: XMLKeyPath
    let value: XMLDraft
  }

  var isNil = false
  var text: String?
  var fields: [Field] = []
  var items: [XMLDraft]?

  /// Where each key is in `fields`, so that a container that is asked for twice is shared.
  private var positions: [String: Int] = [:]

  func field(_ key: any CodingKey, strategy: XMLKeyStrategy?) -> XMLDraft {
    if let position = positions[key.stringValue] { return fields[position].value }
    let value = XMLDraft()
    positions[key.stringValue] = fields.count
    fields.append(
      Field(key: key, path: XMLKeyPath(key.stringValue, strategy: strategy), value: value))
    return value
  }

  /// Gives a dictionary the same order on every run.
  func sortFields() {
    fields.sort { $0.key.stringValue < $1.key.stringValue }
    for (position, field) in fields.enumerated() { positions[field.key.stringValue] = position }
  }
}
