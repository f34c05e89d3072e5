/// The `log` of an HTTP Archive 1.2 file.
///
/// This is stored data: every later release must read what this one writes. Fields that replay does
/// not need are optional, because other tools leave them out. Our own are under `_endpoints`.
struct HARLog: Codable, Equatable {
  struct Creator: Codable, Equatable {
    var name: String? = "Endpoints"
    var version: String? = "1.0"
  }

  struct Extension: Codable, Equatable {
    /// Raise it when an older release would misread a file, and keep reading the old versions.
    static let currentVersion = 1

    var version = currentVersion
    /// The names whose values are hidden wherever they stand.
    var redactedNames: [String]?
    /// The query items that an authenticator added.
    var credentialQueryNames: [String]?
  }

  var version: String? = "1.2"
  var creator: Creator? = Creator()
  var entries: [HAREntry]
  var own: Extension?

  enum CodingKeys: String, CodingKey {
    case version, creator, entries
    case own = "_endpoints"
  }
}
