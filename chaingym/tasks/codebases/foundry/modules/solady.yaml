# The modules of Solady that are tested. harness.py explains the fields, and draws.py the pools.
- name: FixedPointMathLib
  files: [utils/FixedPointMathLib.sol]
  # Approximations, undefined results, and the cube roots, which credit code under the AGPL.
  skip: >-
    raw\w+ | (pow|exp|ln|lambertW0|sqrt|cbrt)Wad | _w0\w+ | cbrt | rpow | mulSqrt | fullMulDivUnchecked | \w*[sS]ci
    | lerp | invMod | ternary\(bool,(bytes32|address).* | coalesce\((bytes32|address).*
  keep: sMulWad | sDivWad
  where: {clamp: minValue <= maxValue}
  draw: {'factorial\.x': ["0..70"], 'fullMulDivN\.n': ["0..255"]}
- name: LibBit
  files: [utils/LibBit.sol]
  skip: raw\w+ | common\w+
  draw: {'.*\.s': [raw]}
- name: DateTimeLib
  files: [utils/DateTimeLib.sol]
  keep: nthWeekday\w+ | diff(Days|Hours|Minutes) | _\w+
  where:
    'date(Time)?To\w+': day <= 28 || (month != 2 && day <= 30)
    'diff\w+': fromTimestamp <= toTimestamp
    'sub\w+ | mondayTimestamp': timestamp > 1200000000
  draw:
    'isSupported\w+\.year': ["1968..2105", "1968..2105", 2000, 2100, "0xfffffffe..0x100000001"]
    'isSupported\w+\.month': ["0..13", 2]
    'isSupported\w+\.day': ["0..3", "27..32"]
    'isSupportedEpochDay\..*': [any, "0x16d3e098038..0x16d3e09803b"]
    'isSupportedTimestamp\..*': [any, "0x1e18549868c76fe..0x1e18549868c7701"]
    'isSupported\w+\.hour': ["0..24"]
    'isSupported\w+\.(minute|second)': ["0..60"]
    '.*\.year': ["1970..2500", "1970..2500", 2000, 2100, 2400]
    '.*\.month': ["1..12"]
    '.*\.day': ["1..30"]
    '.*\.hour': ["0..23"]
    '.*\.(minute|second)': ["0..59"]
    '.*\.epochDay': ["0..200000", "11015..11018", "47539..47542", "157112..157115"]
    '.*\.\w*[tT]imestamp': ["0..9999999999", midnight, "1709164800..1709337600", "1706659200..1706745599"]
    '.*\.num\w+': ["0..30"]
    '.*\.n': ["1..4"]
    '.*\.wd': ["1..7"]
- name: LibBytes
  files: [utils/LibBytes.sol]
  skip: directReturn | load\w* | \w+InCalldata | emptyCalldata
  keep: sliceCalldata | set | setCalldata | get | length | isEmpty | uint8At | clear | indicesOf | split
  draw: &search
    '.*\.(from|start|end|n)': [index, index, index, max]
    'indexOfByte\.needle': [letters]
    '(contains|\w+With)\.needle': [any, part]
    '.*\.(needle|delimiter)': [needle]
    '(replace|\w*ndexOf\w*|indicesOf|split)\.subject': [letters, letters, word]
    '.*\.times': ["0..5"]
    'uint8At\.i': ["0..70"]
    'eqs\.[ab]': [letters]
    '.*SmallString\.s | (toCase|lower|upper)\.subject | to7Bit\w+\.s': [printable]
    '.*\.byteCount': ["1..34"]
    'is7BitASCII\.allowed': [max, any]
- name: LibString
  files: [utils/LibString.sol]
  skip: directReturn | (un)?pack\w+ | \w+\(StringStorage.* | eqs | \w*7BitASCII\w+ | is7BitASCII\(string,uint128\)
  keep: escape\w+ | toSmallString | indicesOf | split
  draw: *search
- name: LibSort
  files: [utils/LibSort.sol]
  skip: clean | \w+\((bytes32|address)\[\].*
  keep: _\w+ | groupSum | searchSorted
  ascending: difference | intersection | union | searchSorted | inSorted
  where: {uniquifySorted: LibSort.isSorted(a), groupSum: keys.length == values.length}
  draw: {'groupSum\.values': ["0..999"], '.*': [any, "0..40"]}
- name: Base64
  files: [utils/Base64.sol]
  draw: {'encode\.data': [raw], 'decode\.data': [base64]}
- name: LibBitmap
  files: [utils/LibBitmap.sol]
  draw: {'.*\.amount': ["0..9", "0..600", 256], '.*': ["0..6", "250..262", "0..800"]}
- name: LibMap
  files: [utils/LibMap.sol]
  skip: searchSorted | \w+\(mapping.* | _\w+
  draw: {'.*\.index': ["0..8", "30..33"], '.*\.value': [wide]}
- name: MinHeapLib
  files: [utils/MinHeapLib.sol]
  skip: \w+\(MemHeap.* | bumpFreeMemoryPointer
  keep: _\w+ | enqueue
  draw: {'.*\.value': ["0..50"], '.*\.(k|maxLength)': ["0..12"]}
- name: EnumerableSetLib
  files: [utils/EnumerableSetLib.sol]
  skip: at | indexOf | \w+\((Uint256|Int256)Set.* | _\w+ | update | add\(\w+,\w+,uint256\)
  keep: \w+\((Address|Bytes32)Set.*
  unordered: values
- name: OwnableRoles
  files: [auth/Ownable.sol, auth/OwnableRoles.sol]
  inherits: OwnableRoles
  expose: _setOwner | _check\w+ | _\w+Roles | _rolesFromOrdinals
  skip: _guardInitializeOwner | _ownershipHandoverValidFor
  keep: _initializeOwner | completeOwnershipHandover
  members: |
    constructor() { _initializeOwner(address(bytes20(hex"a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"))); }
    function _ownershipHandoverValidFor() internal pure override returns (uint64) { return 300; }
  draw: {'.*\.roles': ["0..7"]}
- name: ERC20
  files: [tokens/ERC20.sol]
  inherits: ERC20
  expose: _mint | _burn | _transfer | _spendAllowance | _approve
  skip: permit | nonces | DOMAIN_SEPARATOR | _incrementNonce | _\w+Hash | _givePermit2\w+ | _\w+TokenTransfer
  members: |
    event Hook(bool before, address from, address to, uint256 amount);
    function name() public pure override returns (string memory) { return "Token"; }
    function symbol() public pure override returns (string memory) { return "TKN"; }
    function _beforeTokenTransfer(address from, address to, uint256 amount) internal override { emit Hook(true, from, to, amount); }
    function _afterTokenTransfer(address from, address to, uint256 amount) internal override { emit Hook(false, from, to, amount); }
  draw: {'(_?approve|_mint)\.amount': [any, any, any, any, max]}
- name: ERC721
  files: [tokens/ERC721.sol]
  inherits: ERC721
  expose: _mint | _burn | _exists | _ownerOf | _[gs]etAux | _[gs]etExtraData | _isApprovedOrOwner | _transfer | _safeMint
  skip: _mintAndSet\w+ | _safeTransfer | _setApprovalForAll | _getApproved | _\w+TokenTransfer
  keep: supportsInterface | _checkOnERC721Received | _isApprovedOrOwner
  companions: |
    contract Receiver {
        event Received(address operator, address from, uint256 id, bytes data);
        function onERC721Received(address operator, address from, uint256 id, bytes calldata data) external returns (bytes4) {
            emit Received(operator, from, id, data);
            return data.length == 2 ? bytes4(0) : msg.sig;
        }
    }
  members: |
    event Hook(bool before, address from, address to, uint256 id);
    constructor() { new Receiver(); }
    function _beforeTokenTransfer(address from, address to, uint256 id) internal override { emit Hook(true, from, to, id); }
    function _afterTokenTransfer(address from, address to, uint256 id) internal override { emit Hook(false, from, to, id); }
    function name() public pure override returns (string memory) { return "Token"; }
    function symbol() public pure override returns (string memory) { return "TKN"; }
    function tokenURI(uint256) public pure override returns (string memory) { return ""; }
  draw:
    '.*\.id': [0, 1, 1, max]
    'transferFrom\.to': [any, any, any, nobody]
    '_?safe\w+\.to': [any, any, companion, companion, itself]
    '.*\.by': [any, nobody]
    '.*\.interfaceId': [0x01ffc9a7, 0x80ac58cd, 0x5b5e139f, max]
- name: ERC6909
  files: [tokens/ERC6909.sol]
  inherits: ERC6909
  expose: _mint | _burn | _transfer | _approve | _setOperator
  skip: _\w+TokenTransfer | name | symbol | tokenURI
  keep: supportsInterface | _mint | _burn | _transfer | transferFrom
  members: |
    event Hook(bool before, address from, address to, uint256 id, uint256 amount);
    function _beforeTokenTransfer(address from, address to, uint256 id, uint256 amount) internal override {
        emit Hook(true, from, to, id, amount);
    }
    function _afterTokenTransfer(address from, address to, uint256 id, uint256 amount) internal override {
        emit Hook(false, from, to, id, amount);
    }
    function name(uint256) public pure override returns (string memory) { return "Token"; }
    function symbol(uint256) public pure override returns (string memory) { return "TKN"; }
    function tokenURI(uint256) public pure override returns (string memory) { return ""; }
  draw:
    '.*\.id': [1, max]
    '.*\.by': [any, nobody]
    '_?approve\.amount': [any, any, max]
    '.*\.interfaceId': [0x01ffc9a7, 0x0f632fb3, max]
- name: ERC2981
  files: [tokens/ERC2981.sol]
  inherits: ERC2981
  expose: _\w+Royalty
  keep: supportsInterface
  draw:
    '.*\.tokenId': ["0..2"]
    '.*\.feeNumerator': ["0..10000", "0..10000", 10000, 10001]
    '.*\.salePrice': ["0..1000000"]
    '.*\.interfaceId': [0x01ffc9a7, 0x2a55205a, max]
