@echo off
rem The plugin's MCP server on Windows, where a host starts it without Git Bash.
setlocal
call "%~dp0..\hooks\find-python.cmd"
if defined PYTHON "%PYTHON%" -I -S -B "%~dp0set_up.py" <nul >nul
if not defined MEMCORE_HOME set "MEMCORE_HOME=%USERPROFILE%\.memcore"
set "HOST=%~1"
if not "%HOST%"=="codebuddy" goto serve
if not defined CODEBUDDY_CONFIG_DIR goto serve
rem WorkBuddy is told from CodeBuddy as in plugin/common.
if /i "%CODEBUDDY_CONFIG_DIR%"=="%WORKBUDDY_CONFIG_DIR%" set "HOST=workbuddy"
if /i "%CODEBUDDY_CONFIG_DIR:~-10%"==".workbuddy" set "HOST=workbuddy"
if /i "%CODEBUDDY_CONFIG_DIR:~-13%"==".workbuddy-ai" set "HOST=workbuddy"
:serve
set "MEMCORE_PLUGIN=1"
"%MEMCORE_HOME%\bin\memcore.cmd" mcp --host %HOST%
