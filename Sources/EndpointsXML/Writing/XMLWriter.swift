import Endpoints
import Foundation

/// Writes a draft as a document, and refuses whatever would not be well formed.
struct XMLWriter {
  private typealias Path = [any CodingKey]

  /// One element's fields, sorted by where they are written.
  private struct Layout {
    var attributes: [(name: XMLName, value: String, path: Path)] = []
    /// Text has no name.
    var content: [(name: XMLName?, value: XMLDraft, path: Path)] = []
  }

  private var output = ""
  private var prefixesInScope = ["xml"]
  private var depth = 0

  static func document(_ draft: XMLDraft, named name: String, options: XMLBodyEncoder) throws
    -> Data
  {
    var writer = XMLWriter()
    if options.includesDeclaration { writer.output = #"<?xml version="1.0" encoding="UTF-8"?>"# }
    var layout = Layout()
    if let namespace = options.namespace {
      layout.attributes.append((XMLName("xmlns"), namespace, []))
    }
    for (prefix, namespace) in options.namespaces.sorted(by: { $0.key < $1.key }) {
      layout.attributes.append((XMLName("xmlns:" + prefix), namespace, []))
    }
    try writer.element(XMLName(name), draft, startingWith: layout, at: [])
    return Data(writer.output.utf8)
  }

  private mutating func element(
    _ name: XMLName, _ draft: XMLDraft, startingWith start: Layout = Layout(), at path: Path
  ) throws {
    guard depth < XMLSyntax.maxDepth else { throw EncodingError.xmlTooDeep }
    if depth == XMLSyntax.depthOnCallersStack {
      try LargeStack.run { try write(name, draft, startingWith: start, at: path) }
    } else {
      try write(name, draft, startingWith: start, at: path)
    }
  }

  private mutating func write(
    _ name: XMLName, _ draft: XMLDraft, startingWith start: Layout, at path: Path
  ) throws {
    let outerPrefixes = prefixesInScope.count
    depth += 1
    defer {
      depth -= 1
      prefixesInScope.removeLast(prefixesInScope.count - outerPrefixes)
    }
    let layout = try layout(of: draft, startingWith: start, at: path)
    try openTag(name, layout, at: path)
    guard draft.text != nil || !layout.content.isEmpty else {
      output += "/>"
      return
    }
    output += ">"
    try escape(draft.text ?? "", inAttribute: false, at: path)
    for (name, value, path) in layout.content {
      guard let name else {
        try escape(text(of: value, at: path), inAttribute: false, at: path)
        continue
      }
      guard let items = value.items else {
        try element(name, value, at: path)
        continue
      }
      for (index, item) in items.enumerated() {
        try element(name, item, at: path + [XMLCodingKey(intValue: index)])
      }
    }
    output += "</\(name)>"
  }

  private func layout(of draft: XMLDraft, startingWith start: Layout, at path: Path) throws
    -> Layout
  {
    var layout = start
    let wrapperNames = Set(draft.fields.compactMap(\.path.wrappers.first))
    var wrappers: [XMLName: XMLDraft] = [:]
    func wrapper(_ name: XMLName) -> XMLDraft {
      if let wrapper = wrappers[name] { return wrapper }
      let wrapper = XMLDraft()
      wrappers[name] = wrapper
      layout.content.append((name, wrapper, path))
      return wrapper
    }
    // A list that no key names, at the root or inside another list.
    if draft.items?.isEmpty == false { layout.content.append((XMLName("item"), draft, path)) }
    for field in draft.fields {
      var rest = field.path
      if !rest.wrappers.isEmpty {
        let name = rest.wrappers.removeFirst()
        if field.value.items != nil, !rest.target.isElement {
          throw repeatedWrapperError(name, at: path + [field.key])
        }
        wrapper(name).fields.append(.init(key: field.key, path: rest, value: field.value))
        continue
      }
      let path = path + [field.key]
      switch rest.target {
      // `Owner` and `Owner/@id` are one element.
      case .element(let name) where wrapperNames.contains(name):
        guard field.value.items == nil else { throw repeatedWrapperError(name, at: path) }
        let wrapper = wrapper(name)
        (wrapper.text, wrapper.isNil) = (field.value.text, field.value.isNil)
        wrapper.fields += field.value.fields
      case .element(let name):
        layout.content.append((name, field.value, path))
      case .attribute(let name) where !field.value.isNil:
        layout.attributes.append((name, try text(of: field.value, at: path), path))
      case .text where !field.value.isNil:
        layout.content.append((nil, field.value, path))
      case .attribute, .text:
        break
      }
    }
    if draft.isNil { layout.attributes.append((XMLName("xsi:nil"), "true", path)) }
    return layout
  }

  private func repeatedWrapperError(_ name: XMLName, at path: Path) -> EncodingError {
    .unwritableXML(
      "A list needs \(name) to repeat, but a key uses it as a wrapper, which is written once. "
        + "Declare a type for \(name), and an array of that.", at: path)
  }

  private mutating func openTag(_ name: XMLName, _ layout: Layout, at path: Path) throws {
    var attributes = layout.attributes
    prefixesInScope += attributes.compactMap(\.name.declaredPrefix)
    if !prefixesInScope.contains("xsi"), attributes.contains(where: { $0.name.prefix == "xsi" }) {
      attributes.insert((XMLName("xmlns:xsi"), XMLSyntax.schemaInstanceNamespace, path), at: 0)
      prefixesInScope.append("xsi")
    }
    try check(name, isDeclaration: false, at: path)
    output += "<\(name)"
    var written: Set<XMLName> = []
    for (name, value, path) in attributes {
      try check(name, isDeclaration: name.declaredPrefix != nil, at: path)
      guard written.insert(name).inserted else {
        throw EncodingError.unwritableXML("The attribute \(name) is given twice.", at: path)
      }
      output += " \(name)=\""
      try escape(value, inAttribute: true, at: path)
      output += "\""
    }
  }

  private func check(_ name: XMLName, isDeclaration: Bool, at path: Path) throws {
    guard XMLSyntax.isName(name.local), name.prefix.map(XMLSyntax.isName) ?? true else {
      throw EncodingError.unwritableXML(
        "\(name.description.debugDescription) is not an XML name. A name starts with a letter or "
          + "an underscore, and goes on with those, digits, hyphens and dots.", at: path)
    }
    if let prefix = name.prefix, !isDeclaration, !prefixesInScope.contains(prefix) {
      throw EncodingError.unwritableXML(
        "The prefix of \(name) is not declared. Add it to the encoder's namespaces.", at: path)
    }
  }

  /// The text of an attribute or a `#text` key, where a list is its items with spaces between.
  private func text(of draft: XMLDraft, at path: Path) throws -> String {
    if let text = draft.text { return text }
    let words = draft.items?.compactMap(\.text).filter {
      !$0.isEmpty && !$0.utf8.contains(where: XMLSyntax.isSpace)
    }
    guard let words, words.count == draft.items?.count else {
      throw EncodingError.unwritableXML(
        "An attribute or text holds one simple value, or a list of single words. "
          + "Use an element for this value.", at: path)
    }
    return words.joined(separator: " ")
  }

  private mutating func escape(_ text: String, inAttribute: Bool, at path: Path) throws {
    for scalar in text.unicodeScalars {
      switch scalar {
      case "<": output += "&lt;"
      case ">": output += "&gt;"
      case "&": output += "&amp;"
      case "\"" where inAttribute: output += "&quot;"
      // A reader would turn these into a line feed or a space.
      case "\n" where inAttribute, "\t" where inAttribute, "\r", "\u{85}", "\u{2028}":
        output += "&#\(scalar.value);"
      case _ where XMLSyntax.isCharacter(scalar): output.unicodeScalars.append(scalar)
      default:
        throw EncodingError.unwritableXML(
          "The text contains U+\(String(format: "%04X", scalar.value)), which XML cannot hold. "
            + "Remove it, or send the value as Data.", at: path)
      }
    }
  }
}
