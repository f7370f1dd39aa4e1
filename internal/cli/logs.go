package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dextra-mcp/dextra/internal/calllog"
	"github.com/dextra-mcp/dextra/internal/fault"
)

func logsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "logs", Short: "Print the times and error codes of the latest calls, as JSON lines", Args: cobra.NoArgs}
	count := cmd.Flags().UintP("lines", "n", 50, "how many; 0 is all that are kept")
	onlyErrors := cmd.Flags().Bool("errors", false, "only the calls that failed")
	cmd.RunE = func(*cobra.Command, []string) error {
		log, err := calllog.Own()
		if err != nil {
			return fault.New(fault.PermissionMissing, "the log's folder cannot be used: %v.", err)
		}
		lines, err := log.Lines()
		if *onlyErrors {
			lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, `"level":"ERROR"`) })
		}
		if *count > 0 && *count < uint(len(lines)) {
			lines = lines[uint(len(lines))-*count:]
		}
		if len(lines) > 0 {
			fmt.Println(strings.Join(lines, "\n"))
		}
		return err
	}
	return cmd
}
