; For Inno Setup 6. installer/build defines Version, Files and Out.
[Setup]
AppId=Diorama
AppName=Diorama
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\Diorama
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
OutputDir={#Out}
OutputBaseFilename=diorama-{#Version}-setup
SetupIconFile={#Files}\diorama.ico
UninstallDisplayIcon={app}\diorama.ico
WizardStyle=modern

[Files]
Source: "{#Files}\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\Diorama"; Filename: "{app}\diorama.exe"; IconFilename: "{app}\diorama.ico"

[Run]
Filename: "{app}\diorama.exe"; Description: "Open Diorama"; Flags: postinstall nowait skipifsilent
