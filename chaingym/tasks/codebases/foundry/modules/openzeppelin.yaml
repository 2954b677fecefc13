# The modules of OpenZeppelin Contracts that are tested. harness.py explains the fields, and draws.py the pools.
- name: Math
  files: [utils/math/Math.sol]
  skip: invModPrime | \w*[mM]odExp\(bytes.* | _zeroBytes
  where: {invMod: n > 1}
  draw: {'.*\.rounding': ["0..3"], 'mulShr\.n': ["0..255"]}
- name: SignedMath
  files: [utils/math/SignedMath.sol]
- name: SafeCast
  files: [utils/math/SafeCast.sol]
  skip: to(Uint|Int)(?!(32|128|256)\b)\d+
- name: Strings
  files: [utils/Strings.sol]
  keep: escapeJSON | _\w+
  where: {'\w+\(string,uint256,uint256\)': begin <= end && end <= bytes(input).length}
  draw:
    'toHexString\.length': ["0..34"]
    '.*\.begin': [0, 0, 0, 1, 2]
    '.*\.end': [index]
    '.*arseUint\.input': [decimal]
    '.*arseInt\.input': [signed]
    '.*arseHexUint\.input': [hex]
    '.*arseAddress\.input': [address]
    'escapeJSON\..*': [printable]
- name: Bytes
  files: [utils/Bytes.sol]
  where: {'slice\(bytes,uint256,uint256\)': start <= end}
  draw: {'.*\.(pos|start|end)': [index, index, index, max], '.*\.s': [letters], '.*ndexOf\.buffer': [letters, word]}
- name: Base64
  files: [utils/Base64.sol]
  keep: _encode
  draw: {'.*': [raw]}
- name: SlotDerivation
  files: [utils/SlotDerivation.sol]
  where: {offset: pos <= ~uint256(slot)}
- name: Caip
  files: [utils/CAIP2.sol, utils/CAIP10.sol]
  skip: parse
  keep: local\(address\)
  draw: {'format\..*': [word]}
- name: MessageHashUtils
  files: [utils/cryptography/MessageHashUtils.sol, utils/cryptography/Hashes.sol]
- name: MerkleProof
  files: [utils/cryptography/MerkleProof.sol]
  skip: verify\w* | \w*[mM]ultiProof\w*
- name: Arrays
  files: [utils/Arrays.sol]
  skip: unsafe\w+ | (findUpper|lower|upper)Bound
  keep: _\w+
  ascending: \w+BoundMemory
- name: BitMaps
  files: [utils/structs/BitMaps.sol]
  draw: {'.*\.index': ["0..3", "254..258", 128, 512, max]}
- name: DoubleEndedQueue
  files: [utils/structs/DoubleEndedQueue.sol]
  draw: {'.*\.index': ["0..3"], '.*\.value': ["1..999"]}
- name: Checkpoints
  files: [utils/structs/Checkpoints.sol]
  skip: \w+\(Trace(224|160).*
  keep: _unsafeAccess
  draw: {'.*\.key': [block], '.*\.value': ["0..999"], '.*\.pos': ["0..9"]}
- name: Heap
  files: [utils/structs/Heap.sol]
  skip: clear
  keep: _\w+
  draw: {'.*': ["0..50"]}
- name: EnumerableSet
  files: [utils/structs/EnumerableSet.sol]
  skip: _?at | _?values\(.*,.* | \w+\((Bytes32|Bytes)Set.*
  unordered: values
- name: EnumerableMap
  files: [utils/structs/EnumerableMap.sol]
  skip: at | keys\(.*,.* | \w+\((?!Bytes32ToBytes32Map|AddressToUintMap).*
  unordered: keys
- name: Nonces
  files: [utils/Nonces.sol, utils/NoncesKeyed.sol]
  inherits: NoncesKeyed
  expose: _use\w+
  keep: _useNonce\(address,uint192\) | _pack | _unpack
  draw: {'.*\.key': [0, 1], '.*\.nonce': ["0..9"], '.*\.keyNonce': ["0..9", "0x10000000000000000..0x10000000000000009"]}
- name: Pausable
  files: [utils/Pausable.sol]
  inherits: Pausable
  expose: _\w+
  members: |
    function work() external view whenNotPaused {}
    function rescue() external view whenPaused {}
- name: Ownable
  files: [access/Ownable.sol, access/Ownable2Step.sol]
  inherits: Ownable2Step
  expose: _transferOwnership | _checkOwner
  members: |
    constructor() Ownable(address(bytes20(hex"a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"))) {}
- name: AccessControl
  files: [access/AccessControl.sol, access/extensions/AccessControlEnumerable.sol]
  inherits: AccessControlEnumerable
  expose: _\w+
  skip: getRoleMember
  keep: supportsInterface
  unordered: getRoleMembers
  draw: {'.*\.(role|adminRole)': [0, 1, 2], '.*\.interfaceId': [0x01ffc9a7, 0x7965db0b, 0x5a05180f, max]}
- name: DefaultAdminRules
  files: [access/extensions/AccessControlDefaultAdminRules.sol]
  inherits: AccessControlDefaultAdminRules
  skip: supportsInterface | defaultAdminDelayIncreaseWait
  keep: _\w+ | renounceRole | pendingDefaultAdmin\w*
  members: |
    constructor() AccessControlDefaultAdminRules(200, address(bytes20(hex"a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1"))) {}
    function defaultAdminDelayIncreaseWait() public pure override returns (uint48) { return 300; }
  draw: {'.*\.role': [0, 1], '.*\.newDelay': [0, 100, 200, 400]}
- name: ERC20
  files: [token/ERC20/ERC20.sol, token/ERC20/extensions/ERC20Burnable.sol, token/ERC20/extensions/ERC20Capped.sol]
  inherits: ERC20Burnable, ERC20Capped
  expose: _mint | _burn | _transfer | _approve
  members: |
    constructor() ERC20("Token", "TKN") ERC20Capped(200) {}
    function _update(address from, address to, uint256 value) internal override(ERC20, ERC20Capped) {
        super._update(from, to, value);
    }
  draw: {'_?approve\.value': [any, any, max]}
- name: ERC20Votes
  files: [governance/utils/Votes.sol, token/ERC20/extensions/ERC20Votes.sol]
  inherits: ERC20Votes
  skip: delegateBySig | nonces | eip712Domain | name | symbol | decimals | allowance | approve | transferFrom | CLOCK_MODE
  keep: _maxSupply | _update | _moveDelegateVotes | _delegate | _transferVotingUnits
  members: |
    constructor() ERC20("Token", "TKN") EIP712("Token", "1") {}
    function mint(address to, uint256 value) external { _mint(to, value); }
    function burn(uint256 value) external { _burn(msg.sender, value); }
  draw: {'.*\.timepoint': [block], '.*\.pos': ["0..3"]}
- name: ERC4626
  files: [token/ERC20/extensions/ERC4626.sol]
  inherits: ERC4626
  skip: name | symbol | transfer | transferFrom | _decimalsOffset | _tryGetAssetDecimals
  keep: _convertTo\w+ | previewMint | previewWithdraw
  companions: &asset |
    contract Asset is ERC20("Asset", "AST") {
        function mint(address to, uint256 value) external { _mint(to, value); }
        function decimals() public pure override returns (uint8) { return 6; }
        function _spendAllowance(address, address, uint256) internal override {}
    }
  members: |
    constructor() ERC20("Vault", "VLT") ERC4626(new Asset()) {}
    function _decimalsOffset() internal pure override returns (uint8) { return 1; }
    function fund(address to, uint256 value) external { Asset(asset()).mint(to, 5 * value); }
    function earn(uint256 value) external { Asset(asset()).mint(address(this), value % 7); }
    function assetsOf(address account) external view returns (uint256) { return Asset(asset()).balanceOf(account); }
  draw: {'.*\.shares': ["0..60"], 'approve\.value': ["0..300", max]}
- name: ERC20Wrapper
  files: [token/ERC20/extensions/ERC20Wrapper.sol]
  inherits: ERC20Wrapper
  expose: _recover
  skip: name | symbol | transferFrom | approve | allowance
  keep: depositFor | withdrawTo | decimals
  companions: *asset
  members: |
    constructor() ERC20("Wrapped", "WRP") ERC20Wrapper(new Asset()) {}
    function fund(address to, uint256 value) external { Asset(address(underlying())).mint(to, value); }
    function assetsOf(address account) external view returns (uint256) { return underlying().balanceOf(account); }
  draw: {'(fund|assetsOf)\.(to|account)': [any, any, itself]}
- name: ERC721
  files: [token/ERC721/ERC721.sol, token/ERC721/extensions/ERC721Burnable.sol, token/ERC721/utils/ERC721Utils.sol]
  inherits: ERC721Burnable
  expose: _mint | _safeMint | _burn | _transfer | _safeTransfer | _ownerOf | _getApproved | _isAuthorized
  skip: _baseURI | _increaseBalance
  keep: supportsInterface | _approve\(.*bool\) | _checkAuthorized | _isAuthorized
  companions: |
    contract Receiver {
        event Received(address operator, address from, uint256 id, bytes data);
        function onERC721Received(address operator, address from, uint256 id, bytes calldata data) external returns (bytes4) {
            emit Received(operator, from, id, data);
            return data.length == 2 ? bytes4(0) : msg.sig;
        }
    }
  members: |
    constructor() ERC721("Token", "TKN") { new Receiver(); }
    function _baseURI() internal pure override returns (string memory) { return "token/"; }
  draw:
    '.*\.tokenId': [0, 1, 1, max]
    'transferFrom\.to': [any, any, any, nobody]
    '_?safe\w+\.to': [any, any, companion, companion, itself]
    '.*\.interfaceId': [0x01ffc9a7, 0x80ac58cd, 0x5b5e139f, max]
- name: ERC721Enumerable
  files: [token/ERC721/extensions/ERC721Enumerable.sol]
  inherits: ERC721Enumerable
  skip: supportsInterface | _increaseBalance | name | symbol | tokenURI | safe\w+ | \w*[aA]pprov\w* | token\w*ByIndex
  unordered: allTokens | tokensOf
  members: |
    constructor() ERC721("Token", "TKN") {}
    function mint(address to, uint256 tokenId) external { _mint(to, tokenId); }
    function burn(uint256 tokenId) external { _burn(tokenId); }
    function move(address to, uint256 tokenId) external { _transfer(ownerOf(tokenId), to, tokenId); }
    function allTokens() external view returns (uint256[] memory ids) {
        ids = new uint256[](totalSupply());
        for (uint256 i; i < ids.length; i++) ids[i] = tokenByIndex(i);
    }
    function tokensOf(address owner) external view returns (uint256[] memory ids) {
        ids = new uint256[](balanceOf(owner));
        for (uint256 i; i < ids.length; i++) ids[i] = tokenOfOwnerByIndex(owner, i);
    }
    function pastTheLast() external view { tokenByIndex(totalSupply()); }
    function pastTheLastOf(address owner) external view { tokenOfOwnerByIndex(owner, balanceOf(owner)); }
  draw: {'.*\.tokenId': ["0..9"]}
- name: ERC1155
  files:
    - token/ERC1155/ERC1155.sol
    - token/ERC1155/extensions/ERC1155Burnable.sol
    - token/ERC1155/extensions/ERC1155Supply.sol
    - token/ERC1155/utils/ERC1155Utils.sol
  inherits: ERC1155Burnable, ERC1155Supply
  expose: _mint | _mintBatch | _burn | _burnBatch | _setURI
  keep: supportsInterface | _updateWithAcceptanceCheck | _asSingletonArrays
  companions: |
    contract Receiver {
        event Received(address operator, address from, uint256 id, uint256 value, bytes data);
        event ReceivedBatch(address operator, address from, uint256[] ids, uint256[] values, bytes data);
        function onERC1155Received(address operator, address from, uint256 id, uint256 value, bytes memory data)
            external returns (bytes4)
        {
            emit Received(operator, from, id, value, data);
            return data.length == 2 ? bytes4(0) : msg.sig;
        }
        function onERC1155BatchReceived(address operator, address from, uint256[] memory ids, uint256[] memory values, bytes memory data)
            external returns (bytes4)
        {
            emit ReceivedBatch(operator, from, ids, values, data);
            return data.length == 2 ? bytes4(0) : msg.sig;
        }
    }
  members: |
    constructor() ERC1155("token/{id}") { new Receiver(); }
    function _update(address from, address to, uint256[] memory ids, uint256[] memory values)
        internal override(ERC1155, ERC1155Supply)
    {
        super._update(from, to, ids, values);
    }
  draw:
    '.*\.ids?': ["0..2"]
    '.*\.to': [any, any, any, any, companion, companion, itself]
    '.*\.interfaceId': [0x01ffc9a7, 0xd9b67a26, 0x0e89341c, max]
- name: ERC6909
  files:
    - token/ERC6909/draft-ERC6909.sol
    - token/ERC6909/extensions/draft-ERC6909TokenSupply.sol
  inherits: ERC6909TokenSupply
  expose: _mint | _burn | _transfer | _approve | _setOperator
  keep: supportsInterface | transferFrom | _mint | _burn
  draw: {'.*\.id': [0, 1], '_?approve\.amount': [any, any, max], '.*\.interfaceId': [0x01ffc9a7, 0x0f632fb3, max]}
- name: ERC2981
  files: [token/common/ERC2981.sol]
  inherits: ERC2981
  expose: _\w+Royalty
  keep: supportsInterface
  draw:
    '.*\.tokenId': ["0..2"]
    '.*\.feeNumerator': ["0..10000", "0..10000", 10000, 10001]
    '.*\.salePrice': ["0..1000000"]
    '.*\.interfaceId': [0x01ffc9a7, 0x2a55205a, max]
- name: VestingWallet
  files: [finance/VestingWallet.sol, finance/VestingWalletCliff.sol]
  imports: [token/ERC20/ERC20.sol]
  inherits: VestingWalletCliff
  skip: renounceOwnership | transferOwnership
  companions: *asset
  members: |
    Asset private token = new Asset();
    constructor() VestingWallet(address(bytes20(hex"a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1")), 1000500, 2300) VestingWalletCliff(600) {}
    function withoutCliff(uint64 timestamp) external view returns (uint256) {
        return VestingWallet._vestingSchedule(1000003, timestamp);
    }
    function fund(uint256 value) external { token.mint(address(this), 1000 * value); }
    function paid() external view returns (uint256, uint256) { return (owner().balance, token.balanceOf(owner())); }
  draw: {'.*\.token': [companion], '.*\.timestamp': [time, "1000000..1003000"]}
