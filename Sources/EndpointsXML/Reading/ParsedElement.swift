/// An element of a document that has been read.
final class ParsedElement {
  struct Attribute {
    let name: XMLName
    let namespace: String?
    let value: String
  }

  let name: XMLName
  let namespace: String?
  let attributes: [Attribute]
  var children: [ParsedElement] = []
  /// The text directly inside the element, without that of its children.
  var text = ""
  /// The number of levels, this one included.
  var height = 1

  // These keep a dictionary with many keys from taking quadratic time.
  private lazy var childrenByName = Dictionary(grouping: children, by: \.name)
  private lazy var childrenByLocalName = Dictionary(grouping: children, by: \.name.local)

  init(name: XMLName, namespace: String?, attributes: [Attribute]) {
    self.name = name
    self.namespace = namespace
    self.attributes = attributes
  }

  /// Whether the element says `xsi:nil="true"`.
  var isNil: Bool {
    attributes.contains {
      XMLName("xsi:nil").matches(
        $0.name, in: $0.namespace, given: ["xsi": XMLSyntax.schemaInstanceNamespace])
        && ["true", "1"].contains(XMLSyntax.trimmed($0.value))
    }
  }

  /// The children that a key names. A key with no prefix prefers children with none, so that
  /// `link` does not also pick up `atom:link`.
  func children(named key: XMLName, given namespaces: [String: String]) -> [ParsedElement] {
    let isLiteral = key.prefix.map { namespaces[$0] == nil } ?? false
    let candidates =
      children.count <= 16
      ? children : (isLiteral ? childrenByName[key] : childrenByLocalName[key.local]) ?? []
    let matches = candidates.filter { key.matches($0.name, in: $0.namespace, given: namespaces) }
    guard key.prefix == nil, let plain = matches.first(where: { $0.name.prefix == nil })
    else { return matches }
    return matches.filter { $0.name.prefix == nil || $0.namespace == plain.namespace }
  }

  func attribute(named key: XMLName, given namespaces: [String: String]) -> String? {
    let matches = attributes.filter {
      key.matches($0.name, in: $0.namespace, given: namespaces)
        && $0.name.declaredPrefix == key.declaredPrefix
    }
    return (matches.first { $0.name == key } ?? matches.first)?.value
  }
}

extension XMLName {
  /// Whether this name, from a coding key, stands for a name in a document.
  func matches(_ name: XMLName, in namespace: String?, given namespaces: [String: String]) -> Bool {
    guard local == name.local else { return false }
    guard let prefix else { return true }
    if let expected = namespaces[prefix], let namespace { return namespace == expected }
    return prefix == name.prefix
  }
}
